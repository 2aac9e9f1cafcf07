"""A pool of simulated participants on one schedule, each measured as a real one is."""

from collections.abc import Mapping
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from taskgeom.fmri.extraction import standardise
from taskgeom.fmri.measures import ANALYSES, analyse
from taskgeom.fmri.rank import condition_ranks
from taskgeom.fmri.rank_statistics import participant_ranks, rank_effects
from taskgeom.fmri.samples import Scan
from taskgeom.fmri.series import RoiSeries
from taskgeom.fmri.simulation import (
    EFFECT_RANGE,
    TASK_RESPONSE,
    haemodynamic_design,
    planted_code,
    scanner_noise,
)
from taskgeom.fmri.statistics import per_participant
from taskgeom.seeds import stream

MASK, VOXEL_SIZE = np.ones((9, 9, 9), dtype=bool), 3.0  # about one side of vlPFC
REGIMES = ("compressed", "factorised", "nonlinear")


def plan(settings: Mapping[str, Any]) -> dict[tuple[str, float], int]:
    """Say how many participants a schedule gets of each geometry and effect."""
    sizes = dict.fromkeys(product(REGIMES, settings["regime_effects"]), settings["regime_pool"])
    for key in product(["factorised"], settings["effects"]):
        sizes[key] = max(sizes.get(key, 0), settings["pool"])
    return {("none", 0.0): settings["null_pool"], **sizes}


def simulate_pool(
    trials: pd.DataFrame, settings: Mapping[str, Any], tr: float, lag: float, c: float, seed: int
) -> pd.DataFrame:
    """Return ``subject geometry effect member analysis target excess``, the latter over chance.

    ``trials`` are one participant's, and ``settings`` the config's calibration section.
    """
    designs = [haemodynamic_design(session, tr) for _, session in trials.groupby("session")]
    subject, tables = trials["subject"].iloc[0], []
    for (geometry, effect), size in plan(settings).items():
        for member in range(size):
            rng = stream(seed, "calibration", subject, geometry, repr(effect), member)
            scan = Scan(_simulate(designs, geometry, effect, rng), trials, tr, lag)
            rows = [_decode(name, scan, settings["rounds"], c, rng) for name in ANALYSES]
            if geometry == "none":  # no geometry plants a change of rank
                rows += [_rank(scan, way, rng) for way in ("all_conditions", "per_goal_type")]
            identity = {
                "subject": subject,
                "geometry": geometry,
                "effect": effect,
                "member": member,
            }
            tables.append(pd.concat(rows).assign(**identity, **scan.provenance))
    return pd.concat(tables, ignore_index=True)


def _simulate(
    designs: list[NDArray[np.floating]], geometry: str, effect: float, rng: np.random.Generator
) -> RoiSeries:
    code = effect * rng.uniform(*EFFECT_RANGE) * planted_code(geometry, MASK, MASK, VOXEL_SIZE, rng)
    sessions = [
        design @ (TASK_RESPONSE + code) + scanner_noise(len(design), MASK, VOXEL_SIZE, rng)
        for design in designs
    ]
    return RoiSeries({"cube_LR": standardise(sessions)}, [*map(len, sessions)], simulated=True)


def _decode(name: str, scan: Scan, rounds: int, c: float, rng: np.random.Generator) -> pd.DataFrame:
    means = per_participant(analyse(name, scan, rounds, c, rng)).query("event == 'mean'")
    excess = means["value"] - means["chance"]
    return pd.DataFrame({"analysis": name, "target": means["target"], "excess": excess})


def _rank(scan: Scan, equalise: str, rng: np.random.Generator) -> pd.DataFrame:
    effects = rank_effects(participant_ranks(condition_ranks(scan, equalise, rng))).iloc[0]
    name = f"rank, {equalise}"
    return pd.DataFrame({"analysis": name, "target": effects.index, "excess": effects.to_numpy()})
