"""The parallelism score of Bernardi et al. (2020), for patterns without noise."""

from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from taskgeom.geometry.centroids import class_means
from taskgeom.geometry.spectrum import ROUNDING


def parallelism_score(
    patterns: NDArray[np.floating], level: NDArray[np.integer], condition: NDArray[np.integer]
) -> float:
    """Return the mean cosine between one condition's and another's vector from level to level.

    ``patterns`` is (trials, features). ``level`` and ``condition`` are (trials,), from 0. A
    condition that lacks one of two levels sits that pair out, and NaN means that no pair is left.
    Levels that do not differ have no direction, and a cosine of 0.
    """
    shape = (int(level.max()) + 1, int(condition.max()) + 1)
    scores = []
    for first, second in combinations(_cell_means(patterns, (level, condition), shape), 2):
        vectors = (first - second)[~np.isnan(first[:, 0] + second[:, 0])]
        if (n := len(vectors)) > 1:
            lengths = np.linalg.norm(vectors, axis=1)
            real = lengths > ROUNDING * np.nanmax(np.linalg.norm(first, axis=1))
            total = (vectors[real] / lengths[real, None]).sum(axis=0)
            scores.append((total @ total - real.sum()) / (n * (n - 1)))
    return float(np.mean(scores)) if scores else np.nan


def parallelism_between_halves(
    patterns: NDArray[np.floating],
    level: NDArray[np.integer],
    condition: NDArray[np.integer],
    half: NDArray[np.integer],
) -> float:
    """As `parallelism_score`, but a cosine takes one vector from each ``half`` (trials,), 0 or 1.

    Noise that trials share, as within a block, makes their vectors parallel. Halves share none.
    """
    shape = (int(level.max()) + 1, 2, int(condition.max()) + 1)
    scores = []
    for first, second in combinations(_cell_means(patterns, (level, half, condition), shape), 2):
        lengths = np.linalg.norm(first - second, axis=-1, keepdims=True)
        lengths[lengths <= ROUNDING * np.linalg.norm(first, axis=-1, keepdims=True)] = np.inf
        one, other = (first - second) / lengths
        cosines = (one @ other.T)[~np.eye(shape[2], dtype=bool)]
        if not np.isnan(cosines).all():
            scores.append(np.nanmean(cosines))
    return float(np.mean(scores)) if scores else np.nan


def _cell_means(
    patterns: NDArray[np.floating], labels: tuple[NDArray[np.integer], ...], shape: tuple[int, ...]
) -> NDArray[np.float64]:
    """Return (*shape, features), with NaN for a cell without trials."""
    cells = np.ravel_multi_index(labels, shape)
    means = np.full((*shape, patterns.shape[1]), np.nan)
    means.reshape(-1, patterns.shape[1])[np.unique(cells)] = class_means(patterns, cells)
    return means
