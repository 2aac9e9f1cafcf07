"""Sequential minimal optimisation (SMO), with libsvm's choice of pairs (Fan et al., 2005)."""

import numpy as np

from taskgeom.compiled import Array, kernel

LOWEST = np.iinfo(np.int64).min


@kernel
def smo(
    gram: Array,
    y: Array,
    coefficients: Array,
    residuals: Array,
    rest: float,
    tolerance: float,
    steps: int,
) -> tuple[Array, Array]:
    """Finish the fits in place, and return their intercepts and gaps.

    Residuals are y - Kb. ``rest`` is the sum of the coefficients of trials that are not given.
    """
    n = len(gram)
    intercepts, gaps, diagonal = np.empty(len(y)), np.empty(len(y)), np.diag(gram)
    # Added to a residual, these take a trial out of the search if it cannot rise, or fall.
    no_rise, no_fall, ranks = np.empty(n), np.empty(n), np.empty(n, np.int64)
    for f in range(len(y)):
        b, residual, sign = coefficients[f], residuals[f], y[f]
        _make_feasible(gram, sign, b, residual, b.sum() + rest)
        for k in range(n):
            no_rise[k], no_fall[k] = _bars(b[k], sign[k])
        top, gap, step, i, j = 0.0, np.inf, 0.0, 0, 0
        for done in range(steps + 1):
            # Raise the coefficient i that gains most, and lower the j that goes best with it.
            row, other, highest = gram[i], gram[j], LOWEST
            for k in range(n):
                residual[k] -= step * (row[k] - other[k])
                ranks[k] = _rank(residual[k] + no_rise[k])
                highest = max(highest, ranks[k])
            i = _first(ranks, highest)
            top, row, square, highest, steepest = residual[i], gram[i], diagonal[i], 0, 0
            for k in range(n):
                slope = top - (residual[k] + no_fall[k])
                curvature = square + diagonal[k] - 2 * row[k]
                slope = slope if slope > 0 else 0.0
                curvature = curvature if curvature > 1e-12 else 1e-12
                ranks[k] = _rank(slope * slope / curvature)
                highest, steepest = max(highest, ranks[k]), max(steepest, _rank(slope))
            gap = _number(steepest)
            if gap < tolerance or done == steps:
                break
            j = _first(ranks, highest)
            room = min(max(sign[i], 0) - b[i], b[j] - min(sign[j], 0))
            step = min(_number(highest) / (top - residual[j]), room)
            b[i] += step
            b[j] -= step
            for k in (i, j):
                no_rise[k], no_fall[k] = _bars(b[k], sign[k])
        intercepts[f], gaps[f] = (top + (residual + no_fall).min()) / 2, gap
    return intercepts, gaps


@kernel
def _bars(coefficient: float, sign: float) -> tuple[float, float]:
    return (
        0.0 if coefficient < max(sign, 0) else -np.inf,
        0.0 if coefficient > min(sign, 0) else np.inf,
    )


@kernel
def _rank(value: float) -> int:
    """Return an integer that sorts as the value does. The search for its maximum vectorises."""
    bits = np.float64(value).view(np.int64)
    return bits ^ ((bits >> 63) & ~LOWEST)  # type: ignore[return-value]


@kernel
def _number(rank: int) -> float:
    """Undo `_rank`, for a value that is not negative."""
    return np.int64(rank).view(np.float64)


@kernel
def _first(ranks: Array, rank: int) -> int:
    first = last = len(ranks) - 1
    for k in range(len(ranks)):
        first = min(first, k if ranks[k] == rank else last)
    return first


@kernel
def _make_feasible(gram: Array, sign: Array, b: Array, residual: Array, excess: float) -> None:
    """Take the excess off sum(b). Coefficients on a bound are likely right, so they move last."""
    for spare_bounds in (True, False):
        for i in range(len(b)):
            if excess == 0:
                return
            if not spare_bounds or 0 < abs(b[i]) < 1:
                step = min(max(-excess, min(sign[i], 0) - b[i]), max(sign[i], 0) - b[i])
                b[i] += step
                excess += step
                for k in range(len(b)):
                    residual[k] -= step * gram[i, k]
