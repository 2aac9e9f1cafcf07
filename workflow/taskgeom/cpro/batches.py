"""Small networks that share their jobs, since a job takes seconds to import PyTorch."""

from collections import defaultdict
from collections.abc import Container, Iterable
from typing import NamedTuple

from taskgeom.cpro.recipe import Recipe
from taskgeom.cpro.sweeps import MAIN, MEASURES, Analysis, Sweep


class Member(NamedTuple):
    """A network of a batch, and each measure to take of it with its analysis."""

    recipe: Recipe
    scale: float
    seed: int
    analyses: list[tuple[str, Analysis]]


def batches_by_seed(sweeps: Iterable[Sweep], tables: Container[str]) -> dict[str, list[Member]]:
    """Deal each seed's networks into a batch of the main sweep, and one of all the others.

    ``tables`` names those that are drawn, as in ``cpro_rsa`` or ``adam/cpro_dimensionality``. Only
    their measures are taken.
    """
    batches: defaultdict[str, list[Member]] = defaultdict(list)
    members: dict[tuple[Recipe, float, int], Member] = {}
    for sweep in sweeps:
        for scale, seed in sweep.networks():
            key = (sweep.recipe, scale, seed)
            if key not in members:
                members[key] = Member(sweep.recipe, scale, seed, analyses=[])
                part = MAIN if sweep.name == MAIN else "appendix"
                batches[f"{part}_{seed}"].append(members[key])
            for measure in _measures(sweep, (scale, seed), tables):
                analysis = (measure, Analysis.of(sweep.settings, measure))
                if analysis not in members[key].analyses:
                    members[key].analyses.append(analysis)
    return dict(batches)


def _measures(sweep: Sweep, network: tuple[float, int], tables: Container[str]) -> list[str]:
    """Rich and lazy networks are compared in each measure, and the rest only enter Figure 3."""
    prefix = "" if sweep.name == MAIN else f"{sweep.name}/"
    if network in sweep.networks(ends=True):
        return [measure for measure in MEASURES if f"{prefix}cpro_{measure}" in tables]
    return ["dimensionality"] if f"{prefix}cpro_regressions" in tables else []
