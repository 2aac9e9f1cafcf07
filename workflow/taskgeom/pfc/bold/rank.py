"""The effective rank of the patterns in each condition, and its statistics across a group."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from taskgeom.geometry.balance import random_order
from taskgeom.geometry.dataset import Dataset
from taskgeom.geometry.dimensionality import dimensionality
from taskgeom.pfc.bold.scans import Row, Sample, Scan, tabulate
from taskgeom.pfc.task import LIKELY, SUMMARY_EVENTS

log = logging.getLogger(__name__)

REPEATS = 20  # of the undersampling
MIN_TRIALS = 3  # two points have rank 1, whatever they are

LABELS = ["goal", "uncertainty"]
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


def condition_ranks(
    scan: Scan, equalise: str, rng: np.random.Generator, events: Sequence[str] = SUMMARY_EVENTS
) -> pd.DataFrame:
    """Return ``goal_type uncertainty value trials equalised excess`` per mask and event.

    Rank follows the number of trials, so each session's conditions are cut to equal ``trials``:
    ``all_conditions`` together, or the two levels of uncertainty ``per_goal_type``. The rank
    ``equalised`` is always the former. Sessions are averaged.

    Through drift and slow noise, rank also follows when in a session the trials fall. So ``excess``
    takes from ``equalised`` what the same schedule finds in the neighbouring sessions' BOLD.
    """

    def ranks(trials: pd.DataFrame, equalise: str) -> pd.DataFrame:
        measure = partial(
            _measure, weights=scan.weights, equalise=equalise, quiet=trials is not scan.trials
        )
        return tabulate(measure, replace(scan, trials=trials), events, rng)

    table = ranks(scan.trials, equalise)
    equal = table if equalise == "all_conditions" else ranks(scan.trials, "all_conditions")
    elsewhere = [ranks(_borrowed(scan.trials, by), "all_conditions")["value"] for by in (-1, 1)]
    excess = equal["value"] - np.mean(elsewhere, axis=0)
    return table.assign(
        equalised=equal["value"], excess=excess if len(scan.weights) > 1 else np.nan
    )


def _borrowed(trials: pd.DataFrame, by: int) -> pd.DataFrame:
    """Give each session the goals and uncertainties of another, stretched to its length."""
    sessions = [*trials.groupby("session").indices.values()]
    donors = np.empty(len(trials), dtype=np.int64)
    for at, rows in enumerate(sessions):
        other = sessions[(at + by) % len(sessions)]
        donors[rows] = other[(2 * np.arange(len(rows)) + 1) * len(other) // (2 * len(rows))]
    return trials.assign(**{name: trials[name].to_numpy()[donors] for name in LABELS})


def _measure(
    specific: Sample,
    nonspecific: Sample,
    rng: np.random.Generator,
    weights: Mapping[int, float],
    equalise: str,
    quiet: bool,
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
            if not quiet:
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
    chosen = random_order(np.zeros_like(cell.folds), REPEATS, rng)[:, :n]
    return float(dimensionality(cell.compact(), subsets=chosen).effective_rank.mean())


def participant_ranks(ranks: pd.DataFrame) -> pd.DataFrame:
    """Average `condition_ranks` over events and hemispheres."""
    groups = ranks.groupby(["subject", "roi", *FACTORS], sort=False)
    return groups[["value", "trials", "equalised", "excess"]].mean().reset_index()


def rank_effects(participants: pd.DataFrame, column: str = "value") -> pd.DataFrame:
    """Return each of EFFECTS as a column, in units of rank, indexed by ``roi`` and ``subject``."""
    wide = participants.pivot(index=["roi", "subject"], columns=FACTORS, values=column)[CONDITIONS]
    return pd.DataFrame({effect: wide.to_numpy() @ w for effect, w in EFFECTS.items()}, wide.index)


def rank_anova(participants: pd.DataFrame) -> pd.DataFrame:
    """Run the repeated-measures ANOVA per ROI. ``difference`` gives an effect its sign and size.

    The columns that start with ``excess_`` are the same for the ``excess`` of `condition_ranks`.
    """
    from taskgeom.stats.anova import two_way  # here, as a participant's job needs no statistics

    def anova(column: str) -> pd.DataFrame:
        differences = rank_effects(participants, column).groupby("roi").mean()
        tables = {}
        for roi, ranks in participants.groupby("roi", sort=False):
            effects = two_way(ranks.assign(value=ranks[column]), FACTORS)
            tables[roi] = effects.assign(difference=differences.loc[roi])
        table = pd.concat(tables, names=["roi", "effect"])
        return table[["difference", "F", "p", "partial_eta2", "n"]]

    return anova("value").join(anova("excess").add_prefix("excess_")).reset_index()
