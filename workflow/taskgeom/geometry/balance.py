"""Balancing, so that no class wins by its size. A negative label marks a trial as unused."""

import math

import numpy as np
from numpy.typing import NDArray

from taskgeom.geometry.dataset import Labels


def combine(first: Labels, second: Labels) -> Labels:
    """Number from 0 the pairs of labels that occur in two (trials,)."""
    return np.unique(first * (second.max() + 1) + second, return_inverse=True)[1]


def count_classes(labels: Labels, n_classes: int) -> NDArray[np.int64]:
    """Count the classes in each row of (..., trials). Returns (..., n_classes)."""
    rows = labels.reshape(math.prod(labels.shape[:-1]), labels.shape[-1])
    bins = (n_classes + 1) * np.arange(len(rows))[:, None] + rows.clip(-1) + 1
    counts = np.bincount(bins.ravel(), minlength=len(rows) * (n_classes + 1))
    return counts.reshape(*labels.shape[:-1], n_classes + 1)[..., 1:]


def undersample(labels: Labels, rounds: int, rng: np.random.Generator) -> NDArray[np.bool_]:
    """Choose, in each round, as many trials of every class that occurs as the rarest has.

    ``labels`` is (..., trials), and each row is balanced apart. Returns (..., rounds, trials).
    """
    trials = labels.shape[-1]
    counts = count_classes(labels, int(labels.max(initial=0)) + 1)
    rarest = np.where(counts > 0, counts, trials).min(axis=-1, keepdims=True)
    # In order of class and then of a random key, a class's first trials are the chosen ones.
    keys = labels.clip(-1)[..., None, :] + rng.random((*labels.shape[:-1], rounds, trials))
    last = trials - counts[..., ::-1].cumsum(axis=-1)[..., ::-1] + rarest - 1
    own_last = np.take_along_axis(last.clip(0, trials - 1), labels.clip(0), -1)[..., None, :]
    cutoffs = np.take_along_axis(np.sort(keys), np.broadcast_to(own_last, keys.shape), -1)
    return np.asarray((keys <= cutoffs) & (keys >= 0))


def balancing_weights(labels: Labels, strata: Labels) -> NDArray[np.float64]:
    """Weight (..., trials) so that classes count equally, and so do the strata within a class.

    A stratum lies in one class. A weighted mean is what undersampling gives over endless rounds.
    """
    strata = np.where(labels >= 0, strata, -1)
    sizes = count_classes(strata, int(strata.max(initial=0)) + 1)
    weights = (labels >= 0) / np.take_along_axis(sizes, strata.clip(0), -1).clip(1)
    for label in range(int(labels.max(initial=0)) + 1):
        members = labels == label
        total = (weights * members).sum(axis=-1, keepdims=True)
        np.divide(weights, total, out=weights, where=members)
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True).clip(1))


def mean_of_known(scores: NDArray[np.float64], axis: int | tuple[int, ...]) -> NDArray[np.float64]:
    """Average the scores that are not NaN. Where none is, the mean is NaN too."""
    counts = (~np.isnan(scores)).sum(axis=axis)
    return np.asarray(np.nansum(scores, axis=axis) / np.where(counts, counts, np.nan))
