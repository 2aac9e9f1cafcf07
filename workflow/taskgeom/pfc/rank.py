"""The effective rank of the patterns in each condition, and its statistics across a group."""

import logging
from collections.abc import Iterable, Mapping
from functools import partial

import numpy as np
import pandas as pd

from taskgeom.geometry.dataset import Dataset
from taskgeom.geometry.dimensionality import dimensionality
from taskgeom.pfc.scans import Row, Sample, Scan, tabulate
from taskgeom.pfc.task import LIKELY, SUMMARY_EVENTS
from taskgeom.stats.anova import two_way

log = logging.getLogger(__name__)

REPEATS = 20  # of the undersampling
MIN_TRIALS = 3  # two points have rank 1, whatever they are

FACTORS = ["goal_type", "uncertainty"]
CONDITIONS = [
    ("specific", "low"),
    ("specific", "high"),
    ("nonspecific", "low"),
    ("nonspecific", "high"),
]
# Specific less non-specific, high less low, and the latter under specific less non-specific goals.
EFFECTS = {
    "goal_type": np.array([1, 1, -1, -1]) / 2,
    "uncertainty": np.array([-1, 1, -1, 1]) / 2,
    "interaction": np.array([-1, 1, 1, -1]),
}


def condition_ranks(scan: Scan, equalise: str, rng: np.random.Generator) -> pd.DataFrame:
    """Return ``goal_type uncertainty value trials`` per mask and event, averaged over sessions.

    Rank follows the number of trials, so each session's conditions are cut to equal ``trials``:
    ``all_conditions`` together, or the two levels of uncertainty ``per_goal_type``.
    """
    return tabulate(partial(_measure, scan.weights, equalise), scan, SUMMARY_EVENTS, rng)


def _measure(
    weights: Mapping[int, float],
    equalise: str,
    specific: Sample,
    nonspecific: Sample,
    rng: np.random.Generator,
) -> Iterable[Row]:
    results = {}
    for session in sorted(weights):
        cells = [
            sample.where((sample.folds == session) & (sample.labels("uncertainty")[0] == level))
            for sample in (specific, nonspecific)
            for level in range(len(LIKELY))
        ]
        counts = np.reshape([len(cell.folds) for cell in cells], (-1, len(LIKELY)))
        if counts.min() < MIN_TRIALS:
            log.warning("Session %s lacks a condition: effective rank omits it.", session)
            continue
        counts[:] = counts.min(axis=1 if equalise == "per_goal_type" else None, keepdims=True)
        pairs = zip(cells, counts.flat, strict=True)
        results[session] = [(_mean_rank(cell, n, rng), n) for cell, n in pairs]
    means = np.full((len(CONDITIONS), 2), np.nan)
    if results:
        means = np.average(list(results.values()), 0, [weights[session] for session in results])
    for (goal_type, level), (rank, n) in zip(CONDITIONS, means, strict=True):
        yield {"goal_type": goal_type, "uncertainty": level, "value": rank, "trials": n}


def _mean_rank(cell: Dataset, n: int, rng: np.random.Generator) -> float:
    chosen = rng.random((REPEATS, len(cell.folds))).argsort()[:, :n]
    return float(dimensionality(cell.compact(), subsets=chosen).effective_rank.mean())


def participant_ranks(ranks: pd.DataFrame) -> pd.DataFrame:
    """Average `condition_ranks` over events and hemispheres."""
    groups = ranks.groupby(["subject", "roi", *FACTORS], sort=False)
    return groups[["value", "trials"]].mean().reset_index()


def rank_effects(participants: pd.DataFrame) -> pd.DataFrame:
    """Return each of EFFECTS as a column, in units of rank, indexed by ``roi`` and ``subject``."""
    wide = participants.pivot(index=["roi", "subject"], columns=FACTORS, values="value")[CONDITIONS]
    return pd.DataFrame({effect: wide.to_numpy() @ w for effect, w in EFFECTS.items()}, wide.index)


def rank_anova(participants: pd.DataFrame) -> pd.DataFrame:
    """Run the repeated-measures ANOVA per ROI. ``difference`` gives an effect its sign and size."""
    differences = rank_effects(participants).groupby("roi").mean()
    tables = [
        two_way(own, FACTORS).assign(roi=roi, difference=differences.loc[roi])
        for roi, own in participants.groupby("roi", sort=False)
    ]
    table = pd.concat(tables).reset_index(names="effect")
    return table[["roi", "effect", "difference", "F", "p", "partial_eta2", "n"]]
