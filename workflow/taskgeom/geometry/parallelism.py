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
    cells = np.ravel_multi_index((level, condition), shape)
    means = np.full((*shape, patterns.shape[1]), np.nan)
    means.reshape(-1, patterns.shape[1])[np.unique(cells)] = class_means(patterns, cells)
    scores = []
    for first, second in combinations(means, 2):
        vectors = (first - second)[~np.isnan(first[:, 0] + second[:, 0])]
        if (n := len(vectors)) > 1:
            lengths = np.linalg.norm(vectors, axis=1)
            real = lengths > ROUNDING * np.nanmax(np.linalg.norm(first, axis=1))
            total = (vectors[real] / lengths[real, None]).sum(axis=0)
            scores.append((total @ total - real.sum()) / (n * (n - 1)))
    return float(np.mean(scores)) if scores else np.nan
