"""Crossnobis distances between the cells of a design (Walther et al., 2016)."""

from collections.abc import Callable
from itertools import combinations_with_replacement

import numpy as np

from taskgeom.geometry.balance import combine
from taskgeom.geometry.dataset import ROUNDING, Dataset, Labels, Values, class_means, class_sums
from taskgeom.geometry.halves import squared_distances

# Multiplies rows (..., rows, features) by the inverse of the noise's covariance.
Precision = Callable[[Values], Values]


def crossnobis(data: Dataset) -> Values:
    """Return squared distances in units of the noise, per feature: (labellings, ..., cells, cells).

    Each is the product of two folds' differences between the cells, averaged over all pairs of
    folds that have both. Noise alone gives 0 on average, so a distance can be negative. Noiseless
    patterns have no such unit, and get the plain distances of their z-scores. The data may be a
    stack, and its noise is always that around the true labels' means.
    """
    n_cells, features = int(np.prod(data.design.shape)), data.patterns.shape[-1]
    if data.noiseless:
        means = class_means(data.standardised().patterns, data.design.cells, n_cells)
        return squared_distances(means @ means.mT / features)[None]
    folds, precision = np.unique(data.folds, return_inverse=True)[1], noise_precision(data)
    distances = []
    for cells in data.cells():
        sums, sizes = class_sums(
            data.patterns, folds * n_cells + cells, (folds.max() + 1) * n_cells
        )
        means, shape = sums / sizes.clip(1)[:, None], (*sums.shape[:-2], -1, n_cells, features)
        ends = means.reshape(shape), precision(means).reshape(shape)
        distances.append(_between_folds(*ends, sizes.reshape(-1, n_cells) > 0) / features)
    return np.array(distances)


def _between_folds(means: Values, weighted: Values, occurs: np.ndarray) -> Values:
    """``means`` are (..., folds, cells, features), and ``occurs`` says which of them exist."""
    distances = np.full((*means.shape[:-3], *occurs.shape[1:] * 2), np.nan)
    # Cells that occur in the same folds are taken together. Mostly, that is all of them.
    kinds, kind = np.unique(occurs.T, axis=0, return_inverse=True)
    for one, other in combinations_with_replacement(range(len(kinds)), 2):
        if len(folds := np.flatnonzero(kinds[one] & kinds[other])) < 2:
            continue
        cells = np.flatnonzero((kind == one) | (kind == other))
        left, right = (part[..., folds[:, None], cells, :] for part in (means, weighted))
        products = left.sum(axis=-3) @ right.sum(axis=-3).mT - (left @ right.mT).sum(axis=-3)
        found = squared_distances(products) / (len(folds) * (len(folds) - 1))
        rows, columns = np.nonzero(np.outer(kind[cells] == one, kind[cells] == other))
        for first, second in ((rows, columns), (columns, rows)):
            distances[..., cells[first], cells[second]] = found[..., rows, columns]
    return distances


def noise_precision(data: Dataset) -> Precision:
    """Invert the noise's covariance, which Ledoit and Wolf's rule shrinks towards its diagonal.

    The noise is taken within each cell of each fold, where it is independent of the means that are
    compared. If no such cell has two trials, the features are only z-scored.
    """
    parts: Labels = combine(data.design.cells, data.folds)
    patterns = data.patterns.astype(np.float64, copy=False)
    if not (freedom := len(parts) - parts.max() - 1):
        variance = patterns.var(axis=-2, keepdims=True)
        return lambda rows: rows / np.where(variance > 0, variance, np.inf)
    noise = class_means(patterns, parts, parts.max() + 1).take(parts, axis=-2)
    np.subtract(patterns, noise, out=noise)
    squares, whole = (np.einsum("...tf,...tf->...f", x, x)[..., None, :] for x in (noise, patterns))
    sd = np.where(squares > ROUNDING**2 * whole, np.sqrt(squares / freedom), np.inf)
    noise *= 1 / sd
    wide = noise.shape[-2] < noise.shape[-1]
    gram = noise @ noise.mT if wide else noise.mT @ noise
    noisy = np.isfinite(sd).sum(axis=(-2, -1)).clip(1)
    shrinkage = ledoit_wolf(noise, gram, noisy).clip(ROUNDING)[..., None, None]
    share = (1 - shrinkage) / freedom
    inverse = np.linalg.inv(share * gram + shrinkage * np.eye(gram.shape[-1]))

    def precision(rows: Values) -> Values:
        rows = rows / sd
        if wide:  # by Woodbury's identity
            return np.asarray((rows - share * (rows @ noise.mT @ inverse @ noise)) / shrinkage / sd)
        return np.asarray(rows @ inverse / sd)

    return precision


def ledoit_wolf(noise: Values, gram: Values, features: Labels) -> Values:
    """Return the shrinkage (...) of centred (..., trials, features), given either Gram matrix.

    ``features`` (...) counts those that are not always 0.
    """
    trials = noise.shape[-2]
    lengths, squares = np.vecdot(noise, noise), np.vecdot(gram, gram).sum(axis=-1) / trials**2
    error = (np.vecdot(lengths, lengths) / trials - squares) / trials
    distance = squares - (lengths.sum(axis=-1) / trials) ** 2 / features
    return np.asarray(error.clip(0, distance) / np.where(distance > 0, distance, np.inf))
