"""One SVM by an interior-point method (Mehrotra, 1992), for the fits that SMO is slow at.

SMO's steps grow in number with the features' variance, unless the classes are separable. Newton's
steps do not: about ten do for z-scores, and not many more for raw BOLD or spike rates. Each solves
a system with a row per feature.
"""

import numpy as np

from taskgeom.compiled import Array, kernel

ACCEPTED_GAP = 1e-6  # the largest duality gap of an answer, as a share of the sum of the alphas
FINEST_GAP = 1e-14  # a finer one is lost in rounding
DAMPING = 1e-13  # times the points' mean squared length
MAX_DAMPING = 1e-3  # in units of the margin. More would slow the method down.
LEAST_PIVOT = 1e-15  # as a share of its entry on the diagonal. A smaller one is rounding error.


@kernel
def interior_point(
    points: Array, y: Array, coefficients: Array, tolerance: float, steps: int
) -> Array:
    """Fit (trials, features) to the signs ``y`` at C = 1. A sign of 0 leaves a trial out.

    Returns the weights, with the intercept as the last, and fills in the ``coefficients``. It aims
    for margins that are right to the ``tolerance``. Rounding can spoil the last steps, so the
    answer is the step with the least duality gap. If that is not under ACCEPTED_GAP, it is NaN.
    """
    used, n, size = np.empty(len(y), np.int64), 0, points.shape[1] + 1
    for trial in range(len(y)):
        if y[trial] != 0:
            used[n] = trial
            n += 1
    signed, eased, squares = np.empty((n, size)), np.empty((n, size)), 0.0
    for i in range(n):
        trial = used[i]
        for k in range(size - 1):
            signed[i, k] = y[trial] * points[trial, k]
            squares += signed[i, k] * signed[i, k]
        signed[i, -1] = y[trial]
    # Each alpha keeps a distance from 0 and one from 1, and each of those has a multiplier.
    low, high, under, over = np.full(n, 0.5), np.full(n, 0.5), np.full(n, 1.0), np.full(n, 1.0)
    ease, pull, load, move = np.empty(n), np.empty(n), np.empty(n), np.empty(n)
    aim_under, aim_over, d_under, d_over = np.empty(n), np.empty(n), np.empty(n), np.empty(n)
    weights, best, least_gap = np.full(size, 0.0), np.full(size, np.nan), ACCEPTED_GAP
    # The further the points lie apart, the more an error in the coefficients moves the margins.
    wanted, moved = tolerance / (10 * max(squares / n, 100.0)), np.inf
    # A trial on its margin gets ever more ease, until rounding drowns the weights' penalty in the
    # system. Damping the alphas' moves bounds the ease, and leaves the optimum where it is.
    damping = min(DAMPING * squares / n, MAX_DAMPING)
    for _ in range(steps):
        # What the duality gap would be if each step solved its equations exactly.
        left, alphas, margins = low @ under + high @ over, low.sum(), signed @ weights
        if left < 1000 * ACCEPTED_GAP * alphas:  # before that, it is not worth measuring
            gap = _duality_gap(weights, low @ signed, margins, low, high) / alphas
            if gap < least_gap:
                least_gap = gap
                for k in range(size):
                    best[k] = weights[k]
                for i in range(n):
                    coefficients[used[i]] = y[used[i]] * low[i]
        # With many trials exactly on a margin, as among counts, the gap closes before they settle.
        settled = left < wanted * alphas and moved < 10 * tolerance
        if least_gap < ACCEPTED_GAP and (settled or left < FINEST_GAP * alphas):
            break
        for i in range(n):
            ease[i] = 1 / (under[i] / low[i] + over[i] / high[i] + damping)
            aim_under[i] = aim_over[i] = 0
            for k in range(size):
                eased[i, k] = ease[i] * signed[i, k]
        system = signed.T @ eased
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
        moved = 0.0
        for i in range(n):
            moved = max(moved, step * abs(turned[i]))
            low[i] += step * move[i]
            high[i] -= step * move[i]
            under[i] += step * d_under[i]
            over[i] += step * d_over[i]
    return best


@kernel
def _duality_gap(weights: Array, implied: Array, margins: Array, low: Array, high: Array) -> float:
    """Return how far the objective can be above its least, as a sum in which nothing cancels.

    ``implied`` holds the weights that the alphas imply, and last the sum of the coefficients.
    """
    gap: float = abs(implied[-1])
    for k in range(len(weights) - 1):
        gap += (weights[k] - implied[k]) * (weights[k] - implied[k]) / 2
    for i in range(len(margins)):
        gap += low[i] * (margins[i] - 1) if margins[i] > 1 else high[i] * (1 - margins[i])
    return gap


@kernel
def _factorise(system: Array) -> None:
    """Add the weights' penalty to the diagonal, and take Cholesky's factor in place."""
    size = len(system)
    for i in range(size - 1):  # the intercept has no penalty
        system[i, i] += 1
    for i in range(size):
        least = LEAST_PIVOT * system[i, i]
        for j in range(i + 1):
            rest = 0.0
            for k in range(j):
                rest += system[i, k] * system[j, k]
            rest = system[i, j] - rest
            # The diagonal holds reciprocals.
            system[i, j] = rest * system[j, j] if j < i else 1 / np.sqrt(max(rest, least))


@kernel
def _substitute(factor: Array, x: Array) -> None:
    """Solve in place, given the result of `_factorise`."""
    for i in range(len(x)):
        rest = 0.0
        for k in range(i):
            rest += factor[i, k] * x[k]
        x[i] = (x[i] - rest) * factor[i, i]
    for i in range(len(x) - 1, -1, -1):
        x[i] = solved = x[i] * factor[i, i]
        for k in range(i):
            x[k] -= factor[i, k] * solved
