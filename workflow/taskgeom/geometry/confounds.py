"""Whether a label is still decoded once a confound says nothing about it.

Labels and confounds are (trials,), with levels from 0. Each level of a label meets the rest, so
chance is 0.5, and far more trials can be matched than for all levels at once.
"""

from typing import NamedTuple

import numpy as np

from taskgeom.geometry.balance import combine, sample_quotas
from taskgeom.geometry.dataset import Dataset, Labels, Values
from taskgeom.geometry.decoding import Classifier, accuracy, against_the_rest
from taskgeom.stats.means import mean_of_known


class Audit(NamedTuple):
    """Accuracies (0-1), each (confounds,)."""

    balanced: Values  # in trials that are matched on the confound
    thinned: Values  # in equally few trials that are not


def predictability(labels: Labels, confound: Labels, groups: Labels) -> float:
    """Return the balanced accuracy of the best guess from the confound, in a held-out group."""
    scores = []
    for side in _sides(labels):
        counts = np.zeros((groups.max() + 1, 2, confound.max() + 1))
        np.add.at(counts, (groups, side, confound), 1)
        for test, train in zip(counts, counts.sum(axis=0) - counts, strict=True):
            if test.sum(axis=1).all() and train.sum(axis=1).all():
                learnt, met = _leaning(train), _leaning(test)
                scores.append(0.5 + (np.sign(learnt.round(12)) * met).sum() / 4)
    return float(np.mean(scores)) if scores else np.nan


def _leaning(counts: Values) -> Values:
    """Say how much more often side 1 than side 0 has each level, given counts (sides, levels)."""
    shares = counts / counts.sum(axis=1, keepdims=True)
    return np.asarray(shares[1] - shares[0])


def matched_share(labels: Labels, confound: Labels, strata: Labels) -> float:
    """Return the share of trials that `audit` can match."""
    fine = combine(strata, confound)
    return float(np.mean([_quota(side, fine) / _sizes(side, fine) for side in _sides(labels)]))


def matching_strata(data: Dataset, factor: str) -> Labels:
    """Number the sets of trials that are matched among themselves: a fold's, in one context.

    Matching across folds would leave the training and test trials unbalanced in opposite ways.
    Matching across the other factors would tie them to this one, through a confound of both.
    """
    others = data.design.others(factor)
    return combine(data.folds, data.cells(others)[0]) if others else data.folds


def audit(
    data: Dataset,
    factor: str,
    confounds: list[Labels],
    classifier: Classifier,
    draws: int,
    rng: np.random.Generator,
) -> Audit:
    """Decode a factor from trials that have both sides equally often at each level of a confound.

    The trials are drawn anew ``draws`` times.
    """
    (labels,), strata, rows = data.labels(factor), matching_strata(data, factor), []
    for confound in confounds:
        fine = combine(strata, confound)
        for side in _sides(labels):
            quota = _quota(side, fine)
            total = np.bincount(strata, quota / _sizes(side, fine)).round().astype(int)[strata] // 2
            rows.append(_draw(side, fine, quota, draws, rng))
            rows.append(_draw(side, strata, total, draws, rng))
    scores = accuracy(data, classifier, np.concatenate(rows))
    balanced, thinned = mean_of_known(scores.reshape(len(confounds), -1, 2, draws), (1, 3)).T
    return Audit(balanced, thinned)


def _sides(labels: Labels) -> Labels:
    """Set each level that occurs against the rest: (levels, trials)."""
    levels, codes = np.unique(labels, return_inverse=True)
    return against_the_rest(codes, len(levels))


def _sizes(side: Labels, strata: Labels) -> Labels:
    """For each trial, count those of its stratum and side."""
    return np.bincount(2 * strata + side).take(2 * strata + side)


def _quota(side: Labels, strata: Labels) -> Labels:
    """For each trial, count those of its stratum's rarer side."""
    same_side = _sizes(side, strata)
    return np.asarray(np.minimum(same_side, np.bincount(strata)[strata] - same_side))


def _draw(
    side: Labels, strata: Labels, quota: Labels, draws: int, rng: np.random.Generator
) -> Labels:
    """Keep a quota of each stratum's two sides. Returns (draws, trials), with -1 for the rest."""
    cells = 2 * strata + side
    quotas = np.zeros(cells.max() + 1, dtype=np.int64)
    quotas[cells] = quota
    (chosen,) = sample_quotas(cells[None], quotas[None], draws, rng)
    return np.where(chosen, side, -1)
