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
    bins = (n_classes + 1) * np.arange(len(rows))[:, None] + np.maximum(rows, -1) + 1
    counts = np.bincount(bins.ravel(), minlength=len(rows) * (n_classes + 1))
    return counts.reshape(*labels.shape[:-1], n_classes + 1)[..., 1:]


def random_order(labels: Labels, rounds: int, rng: np.random.Generator) -> Labels:
    """List the trials class by class, and within each class in a new random order in each round.

    ``labels`` is (..., trials). Returns trial numbers (..., rounds, trials).
    """
    # Sorting is several times quicker than argsort, so each key's last bits hold its trial.
    keys, last_bits = _random_keys(labels, rounds, rng), 2 ** labels.shape[-1].bit_length() - 1
    bits = keys.view(np.int64)
    bits &= ~last_bits
    bits |= np.arange(labels.shape[-1])
    keys.sort()
    return np.asarray(bits & last_bits)


def sample_quotas(
    labels: Labels, quotas: Labels, rounds: int, rng: np.random.Generator
) -> NDArray[np.bool_]:
    """Choose, in each round, a given number of each class's trials at random.

    ``labels`` is (rows, trials), and ``quotas`` is (rows, classes). A class with fewer trials than
    its quota is chosen whole. Returns (rows, rounds, trials).

    Example:
        >>> labels, quotas = np.array([[0, 0, 0, 1, -1]]), np.array([[2, 0]])
        >>> sample_quotas(labels, quotas, 3, np.random.default_rng(0)).sum(axis=-1)
        array([[2, 2, 2]])
    """
    labels, trials = np.maximum(labels, -1), labels.shape[1]
    counts = count_classes(labels, quotas.shape[1])
    keys = _random_keys(labels, rounds, rng)
    if (quotas >= counts).all():
        return np.asarray(keys >= 0)
    # In the order of their keys, a class's first trials are the chosen ones.
    starts = trials - counts[:, ::-1].cumsum(axis=-1)[:, ::-1]
    row = np.arange(len(labels))[:, None]
    cutoffs = np.sort(keys)[row, :, np.minimum(starts + quotas, trials) - 1]
    cutoffs[quotas == 0] = -np.inf
    return np.asarray((keys <= cutoffs[row, labels].swapaxes(1, 2)) & (keys >= 0))


def _random_keys(labels: Labels, rounds: int, rng: np.random.Generator) -> NDArray[np.float64]:
    """Give (..., trials) keys that sort by class and then at random: (..., rounds, trials)."""
    return labels[..., None, :] + rng.random((*labels.shape[:-1], rounds, labels.shape[-1]))


def undersample(labels: Labels, rounds: int, rng: np.random.Generator) -> NDArray[np.bool_]:
    """Choose, in each round, as many trials of every class that occurs as the rarest has.

    ``labels`` is (..., trials), and each row is balanced apart. Returns (..., rounds, trials).
    """
    trials = labels.shape[-1]
    rows = labels.reshape(-1, trials)
    counts = count_classes(rows, int(rows.max(initial=0)) + 1)
    rarest = np.where(counts > 0, counts, trials).min(axis=-1, keepdims=True)
    chosen = sample_quotas(rows, np.minimum(counts, rarest), rounds, rng)
    return chosen.reshape(*labels.shape[:-1], rounds, trials)


def balancing_weights(labels: Labels, strata: Labels) -> NDArray[np.float64]:
    """Weight (..., trials) so that classes count equally, and so do the strata within a class.

    A stratum lies in one class. A weighted mean is what undersampling gives over endless rounds.
    """
    used = labels >= 0
    row = np.arange(labels.size).reshape(labels.shape)[used] // labels.shape[-1]
    shares = np.ones(len(row))
    for parts in (np.broadcast_to(strata, labels.shape)[used], labels[used], np.zeros_like(row)):
        part = row * (int(parts.max(initial=0)) + 1) + parts
        shares /= np.bincount(part, shares)[part]
    weights = np.zeros(labels.shape)
    weights[used] = shares
    return weights
