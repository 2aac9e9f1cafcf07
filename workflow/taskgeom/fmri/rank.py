"""The effective rank of one participant's patterns in each condition."""

import logging
from collections.abc import Iterable, Mapping
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from taskgeom.fmri.events import SUMMARY_EVENTS
from taskgeom.fmri.samples import Row, Sample, Scan, tabulate
from taskgeom.geometry.spectrum import effective_rank, span
from taskgeom.twostage.task import LIKELY

log = logging.getLogger(__name__)

CONDITIONS = [(goal, level) for goal in ("specific", "nonspecific") for level in LIKELY]
REPEATS = 20  # of the undersampling
MIN_TRIALS = 3  # two points have rank 1, whatever they are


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
            sample.patterns[(sample.session == session) & (sample.uncertainty == level)]
            for sample in (specific, nonspecific)
            for level in range(len(LIKELY))
        ]
        counts = np.reshape([len(cell) for cell in cells], (-1, len(LIKELY)))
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


def _mean_rank(patterns: NDArray[np.floating], n: int, rng: np.random.Generator) -> float:
    points = span(patterns)  # so that no repeat's cost grows with the voxels
    chosen = rng.random((REPEATS, len(points))).argsort()[:, :n]
    return float(effective_rank(points[chosen]).mean())
