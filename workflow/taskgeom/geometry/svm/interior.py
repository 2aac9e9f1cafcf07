"""One SVM by an interior-point method (Mehrotra, 1992), for the fits that SMO is slow at.

SMO's steps grow in number with the features' variance, unless the classes are separable. Newton's
steps do not: about ten do for z-scores, and not many more for raw BOLD or spike rates. Each solves
a system with a row per feature.
"""

import numpy as np

from taskgeom.compiled import Array, kernel


@kernel
def interior_point(points: Array, y: Array, tolerance: float, steps: int) -> tuple[Array, float]:
    """Fit (trials, features) to the signs ``y`` at C = 1. Returns coefficients and intercept.

    It stops when the margins are right to about the ``tolerance``. If the ``steps`` do not suffice
    for that, the intercept is NaN.
    """
    n, size = len(y), points.shape[1] + 1  # the last weight is the intercept
    signed, eased, weights = np.empty((n, size)), np.empty((n, size)), np.zeros(size)
    for i in range(n):
        for k in range(size - 1):
            signed[i, k] = y[i] * points[i, k]
        signed[i, -1] = y[i]
    # Each alpha keeps a distance from 0 and one from 1, and each of those has a multiplier.
    low, high, under, over = np.full(n, 0.5), np.full(n, 0.5), np.ones(n), np.ones(n)
    ease, pull, load, move = np.empty(n), np.empty(n), np.empty(n), np.empty(n)
    aim_under, aim_over, d_under, d_over = np.empty(n), np.empty(n), np.empty(n), np.empty(n)
    # The further the points lie apart, the more an error in the coefficients moves the margins.
    gap = max(tolerance / (10 * max(points.ravel() @ points.ravel() / n, 100)), 1e-14)
    for _ in range(steps):
        left = low @ under + high @ over
        if left < gap * low.sum():
            for i in range(n):
                low[i] *= y[i]
            return low, weights[-1]
        for i in range(n):
            ease[i] = 1 / (under[i] / low[i] + over[i] / high[i])
            aim_under[i] = aim_over[i] = 0
            for k in range(size):
                eased[i, k] = ease[i] * signed[i, k]
        system, margins = signed.T @ eased, signed @ weights
        _factorise(system)
        for predicting in (True, False):
            for i in range(n):
                pull[i] = 1 - margins[i] + aim_under[i] / low[i] - aim_over[i] / high[i]
                load[i] = low[i] + ease[i] * pull[i]
            turn = load @ signed
            for k in range(size - 1):
                turn[k] -= weights[k]
            _substitute(system, turn)
            turned = signed @ turn
            for i in range(n):
                move[i] = ease[i] * (pull[i] - turned[i])
                d_under[i] = (aim_under[i] - under[i] * (low[i] + move[i])) / low[i]
                d_over[i] = (aim_over[i] - over[i] * (high[i] - move[i])) / high[i]
                primal = max(-move[i] / low[i], move[i] / high[i])
                load[i] = max(primal, max(-d_under[i] / under[i], -d_over[i] / over[i]))
            step = 0.99 / max(0.99, load.max())  # which keeps all four above 0
            if predicting:  # the further that a step towards no gap would get, the lower we aim
                then = 0.0
                for i in range(n):
                    then += (low[i] + step * move[i]) * (under[i] + step * d_under[i])
                    then += (high[i] - step * move[i]) * (over[i] + step * d_over[i])
                aim = (then / left) ** 3 * left / (2 * n)
                for i in range(n):
                    aim_under[i] = aim - step * move[i] * d_under[i]
                    aim_over[i] = aim + step * move[i] * d_over[i]
        for k in range(size):
            weights[k] += step * turn[k]
        for i in range(n):
            low[i] += step * move[i]
            high[i] -= step * move[i]
            under[i] += step * d_under[i]
            over[i] += step * d_over[i]
    return low, np.nan


@kernel
def _factorise(system: Array) -> None:
    """Add the weights' penalty to the diagonal, and take Cholesky's factor in place."""
    size = len(system)
    for i in range(size):
        system[i, i] += i < size - 1
        for j in range(i + 1):
            rest = 0.0
            for k in range(j):
                rest += system[i, k] * system[j, k]
            rest = system[i, j] - rest
            # The diagonal holds reciprocals. Rounding may leave a pivot at 0 or below.
            system[i, j] = rest * system[j, j] if j < i else 1 / np.sqrt(max(rest, 1e-30))


@kernel
def _substitute(factor: Array, x: Array) -> None:
    """Solve in place, given the result of `_factorise`."""
    for i in range(len(x)):
        rest = 0.0
        for k in range(i):
            rest += factor[i, k] * x[k]
        x[i] = (x[i] - rest) * factor[i, i]
    for i in range(len(x) - 1, -1, -1):
        x[i] = own = x[i] * factor[i, i]
        for k in range(i):
            x[k] -= factor[i, k] * own
