"""One SVM by an interior-point method, for the fits that SMO is too slow to finish.

SMO's steps grow in number with the features' variance, unless the classes are separable. Newton's
steps do not, so raw BOLD or spike rates take about as many of them as z-scores do.
"""

import numpy as np

from taskgeom.compiled import Array
from taskgeom.errors import ConvergenceError

MAX_STEPS = 200
GAP = 1e-9  # of the objective


def interior_point(patterns: Array, y: Array) -> tuple[Array, float]:
    """Fit (trials, features) to the signs ``y`` at C = 1. Returns coefficients and intercept."""
    mean = patterns.mean(axis=0)
    axes, sizes, _ = np.linalg.svd(patterns - mean, full_matrices=False)
    signed = y[:, None] * np.column_stack([axes * sizes, np.ones(len(y))])
    penalty = np.append(np.ones(len(sizes)), 0)  # the last weight is the intercept
    weights = np.zeros(len(penalty))
    # Each alpha keeps a distance from 0 and one from 1, and each of those has a multiplier.
    distances, multipliers = np.full((2, len(y)), 0.5), np.ones((2, len(y)))
    towards = np.array([[1], [-1]])
    for _ in range(MAX_STEPS):
        alpha, gap = distances[0], np.vdot(distances, multipliers)
        if gap < GAP * alpha.sum():
            b = y * alpha
            return b, weights[-1] - b @ (patterns - mean) @ mean
        target = 0.1 * gap / distances.size
        ease = 1 / (multipliers / distances).sum(axis=0)
        pull = 1 - signed @ weights + (towards * target / distances).sum(axis=0)
        system = np.diag(penalty) + signed.T @ (ease[:, None] * signed)
        turn = np.linalg.solve(system, signed.T @ (alpha + ease * pull) - penalty * weights)
        move = towards * ease * (pull - signed @ turn)
        change = (target - multipliers * (distances + move)) / distances
        step = 0.99 / max(0.99, (-move / distances).max(), (-change / multipliers).max())
        weights += step * turn
        distances += step * move
        multipliers += step * change
    raise ConvergenceError("An SVM did not converge. Standardise the patterns.")
