"""One SVM by an interior-point method (Mehrotra, 1992), for the fits that SMO is slow at.

SMO's steps grow in number with the features' variance, unless the classes are separable. Newton's
steps do not: about ten do for z-scores, and not many more for raw BOLD or spike rates. Each solves
a system with a row per feature, or for a working set of a large fit, a row per trial.
"""

from collections.abc import Callable

import numpy as np

from taskgeom.compiled import Array, kernel
from taskgeom.geometry.svm.optimality import closes
from taskgeom.geometry.svm.symmetric import Symmetric

ACCEPTED_GAP = 1e-6  # the largest duality gap of an answer, as a share of the sum of the alphas
FINEST_GAP = 1e-14  # a finer one is lost in rounding
DAMPING = 1e-13  # times the points' mean squared length
MAX_DAMPING = 1e-3  # in units of the margin. More would slow the method down.
LEAST_PIVOT = 1e-15  # as a share of its entry on the diagonal. A smaller one is rounding error.
START = 0.05  # how far from their bounds given coefficients start, as a share of their mean size
MAX_STEPS_IN_TRIALS = 40
STIFFEST = 1e30  # on a diagonal, near the end of single precision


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
    iterate = np.ones((4, n))
    iterate[:2] = 0.5
    low, high, under, over = iterate[0], iterate[1], iterate[2], iterate[3]
    ease, load, moves, aims = np.empty(n), np.empty(n), np.empty((3, n)), np.empty((2, n))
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
            aims[0, i] = aims[1, i] = 0
            for k in range(size):
                eased[i, k] = ease[i] * signed[i, k]
        system = signed.T @ eased
        _factorise(system)
        for predicting in (True, False):
            pull = _pull(iterate, aims, margins)
            for i in range(n):
                load[i] = low[i] + ease[i] * pull[i]
            turn = load @ signed
            for k in range(size - 1):
                turn[k] -= weights[k]
            _substitute(system, turn)
            turned = signed @ turn
            for i in range(n):
                moves[0, i] = ease[i] * (pull[i] - turned[i])
            step = _follow(iterate, aims, moves, predicting)
        for k in range(size):
            weights[k] += step * turn[k]
        moved = 0.0
        for i in range(n):
            moved = max(moved, step * abs(turned[i]))
    return best


def interior_point_in_trials(
    gram: Symmetric,
    project: Callable[[Array], Array],
    y: Array,
    coefficients: Array,
    rest: float,
    tolerance: float,
) -> float:
    """Finish a fit in place from nearby ``coefficients``. Returns the intercept, or NaN.

    Each step's system has a row per trial. Their ``gram`` matrix only steers, so it may be rounded.
    ``project`` turns coefficients into exact decision values, less the intercept. ``rest`` is the
    sum of the coefficients of any other trials.
    """
    size = np.abs(coefficients).mean() or 1.0
    low = np.abs(coefficients).clip(START * size, 1 - START * size)
    iterate = np.array([low, 1 - low, START**2 * size / low, START**2 * size / (1 - low)])
    (low, high, under, over), moves, intercept = iterate, np.empty((3, len(y))), 0.0
    # Among long patterns the weights cost next to nothing, and only a finer gap pins them down.
    wanted = 100 * tolerance / max(gram.diagonal.mean(), 100.0)
    for _ in range(MAX_STEPS_IN_TRIALS):
        coefficients[:] = y * low
        projections = project(coefficients)
        settled = low @ under + high @ over < wanted * low.sum()
        if settled and closes(y, coefficients, projections, intercept, rest, tolerance / 2):
            return intercept
        if not (stiffness := under / low + over / high).max() < STIFFEST:
            break
        gram.factorise(stiffness)
        margins, excess = y * (projections + intercept), coefficients.sum() + rest
        aims, (level,) = np.zeros((2, len(y))), gram.solve(np.ones((1, len(y)))).astype(float)
        for predicting in (True, False):
            (move,) = gram.solve(y * _pull(iterate, aims, margins)[None]).astype(float)
            shift = (move.sum() + excess) / level.sum()  # of the intercept, to make the sum 0
            moves[0] = y * (move - shift * level)
            step = _follow(iterate, aims, moves, predicting)
        intercept += step * shift
    return np.nan


@kernel
def _pull(iterate: Array, aims: Array, margins: Array) -> Array:
    """Return how far each margin is from the one that a step aims at."""
    pull = np.empty(len(margins))
    for i in range(len(pull)):
        pull[i] = 1 - margins[i] + aims[0, i] / iterate[0, i] - aims[1, i] / iterate[1, i]
    return pull


@kernel
def _follow(iterate: Array, aims: Array, moves: Array, predicting: bool) -> float:
    """Go as far along the alphas' move as keeps the iterate above 0, and return that share.

    ``iterate`` has each alpha's distance from 0 and from 1, and a multiplier for each. ``aims`` are
    for the products of those pairs. ``moves`` has the alphas' move, and gets the multipliers'. When
    ``predicting``, only the aims change.
    """
    low, high, under, over = iterate[0], iterate[1], iterate[2], iterate[3]
    move, d_under, d_over = moves[0], moves[1], moves[2]
    n, reach = len(move), np.empty(len(move))
    for i in range(n):
        d_under[i] = (aims[0, i] - under[i] * (low[i] + move[i])) / low[i]
        d_over[i] = (aims[1, i] - over[i] * (high[i] - move[i])) / high[i]
        primal = max(-move[i] / low[i], move[i] / high[i])
        reach[i] = max(primal, max(-d_under[i] / under[i], -d_over[i] / over[i]))
    step: float = 0.99 / max(0.99, reach.max())
    if predicting:  # aim lower if a step straight at the optimum would get far
        now = then = 0.0
        for i in range(n):
            now += low[i] * under[i] + high[i] * over[i]
            then += (low[i] + step * move[i]) * (under[i] + step * d_under[i])
            then += (high[i] - step * move[i]) * (over[i] + step * d_over[i])
        aim = (then / now) ** 3 * now / (2 * n)
        for i in range(n):
            aims[0, i] = aim - step * move[i] * d_under[i]
            aims[1, i] = aim + step * move[i] * d_over[i]
    else:
        for i in range(n):
            low[i] += step * move[i]
            high[i] -= step * move[i]
            under[i] += step * d_under[i]
            over[i] += step * d_over[i]
    return step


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
