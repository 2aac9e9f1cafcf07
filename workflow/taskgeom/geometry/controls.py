"""The rows that surrogates and an audit of confounds add to the table of a `Geometry`."""

import logging
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from taskgeom.geometry.confounds import audit, matched_share, predictability
from taskgeom.geometry.design import Column
from taskgeom.geometry.factorial import Geometry
from taskgeom.geometry.surrogates import simpler_models, surrogate
from taskgeom.seeds import stream

log = logging.getLogger(__name__)

MAX_SURROGATES = 5  # of each model
FEW_MATCHED = 0.25

Row = tuple[str, str, float, float]  # measure, target, value, chance


def surrogate_rows(geometry: Geometry, shattering: dict[str, float]) -> Iterator[Row]:
    """Set the ``shattering`` of each mixed type of dichotomy against that of simpler codes."""
    design, rng = geometry.design, stream(geometry.seed, "surrogates")
    decoder, cells = replace(geometry.decoder, rounds=1, rng=rng), design.cells(design.codes)
    models = simpler_models({factor.name: len(factor.levels) for factor in design.factors})
    for name, model in models.items():
        draws = []
        for _ in range(min(geometry.decoder.rounds, MAX_SURROGATES)):
            patterns = surrogate(geometry.patterns, model[cells], design.groups.codes, rng)
            draws.append(replace(geometry, patterns=patterns).shattering(cells[None], decoder))
        for kind in ("linear", "nonlinear"):
            if kind in shattering:
                expected = float(np.mean([draw[kind] for draw in draws]))
                yield "surrogate", f"{kind} | {name}", shattering[kind], expected


def audit_rows(geometry: Geometry, confounds: list[Column]) -> Iterator[Row]:
    """Audit each factor against each confound. Matching also holds the other factors fixed."""
    design, groups = geometry.design, geometry.design.groups.codes
    decoder = replace(geometry.decoder, rounds=1, rng=stream(geometry.seed, "audit"))
    for f, factor in enumerate(design.factors):
        strata = groups
        if len(design.factors) > 1:
            strata = groups + (groups.max() + 1) * design.cells(design.codes, without=f)
        codes, draws = [confound.codes for confound in confounds], geometry.decoder.rounds
        scores = audit(decoder, geometry.patterns, factor.codes, codes, groups, strata, draws)
        for confound, balanced, thinned in zip(confounds, *scores, strict=True):
            target = f"{factor.name} | {confound.name}"
            yield "confound", target, predictability(factor.codes, confound.codes, groups), 0.5
            yield "balanced", target, balanced, 0.5
            yield "thinned", target, thinned, 0.5
            if (share := matched_share(factor.codes, confound.codes, strata)) < FEW_MATCHED:
                log.warning(
                    "Only %.0f%% of the trials can be matched on %s for %s. Compare balanced with "
                    "thinned, which has as few.",
                    *(100 * share, confound.name, factor.name),
                )
