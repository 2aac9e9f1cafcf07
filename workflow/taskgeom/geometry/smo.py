"""Sequential minimal optimisation, which finishes the SVMs of `svm` one by one."""

import numpy as np

from taskgeom.compiled import Array, kernel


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
    for f in range(len(y)):
        b, residual, sign = coefficients[f], residuals[f], y[f]
        _make_feasible(gram, sign, b, residual, b.sum() + rest)
        top = bottom = 0.0
        for _ in range(steps):
            # Raise the coefficient i that gains most, and lower the j that goes best with it.
            top, bottom, best, i, j = -np.inf, np.inf, 0.0, 0, 0
            for k in range(n):
                if residual[k] > top and b[k] < max(sign[k], 0):
                    top, i = residual[k], k
            for k in range(n):
                if b[k] > min(sign[k], 0):
                    bottom = min(bottom, residual[k])
                    slope = max(top - residual[k], 0.0)
                    curvature = max(diagonal[i] + diagonal[k] - 2 * gram[i, k], 1e-12)
                    if slope * slope > best * curvature:
                        best, j = slope * slope / curvature, k
            if top - bottom < tolerance:
                break
            room = min(max(sign[i], 0) - b[i], b[j] - min(sign[j], 0))
            step = min(best / (top - residual[j]), room)
            b[i] += step
            b[j] -= step
            for k in range(n):
                residual[k] -= step * (gram[i, k] - gram[j, k])
        intercepts[f], gaps[f] = (top + bottom) / 2, top - bottom
    return intercepts, gaps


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
