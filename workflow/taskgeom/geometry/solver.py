"""Many linear SVMs on the same trials at once: hinge loss, unpenalised bias, as in libsvm.

With b = y * alpha, each fit minimises b'Kb / 2 - y'b subject to sum(b) = 0 and a box. A trial that
a fit leaves out has the box [0, 0], so all fits share the Gram matrix K. ADMM moves them close to
their optima together, at one matrix product per iteration. SMO then finishes each until the
optimality gap that libsvm measures is under the tolerance. So ADMM sets the speed, not the result.
A fit that SMO cannot finish in good time goes to an interior-point method.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import eigh

from taskgeom.compiled import Array, kernel
from taskgeom.geometry.admm import approach
from taskgeom.geometry.interior import interior_point

TOLERANCE = 1e-3  # in units of the margin; scikit-learn's default
MAX_SMO_STEPS = 200  # per fit and trial
FEW = 600  # fits times trials, up to which SMO alone is faster
WORKING_SET = 500  # with more trials than this and than features, K is formed for so many at a time
MAX_WORKING_SETS = 1000

Signs = NDArray[np.int8]  # (fits, trials): 1 or -1 for a class, 0 to leave a trial out


class Fits(NamedTuple):
    """Fit f decides on pattern x by ``coefficients[f] @ (patterns @ x) + intercepts[f]``."""

    coefficients: NDArray[np.float64]  # (fits, trials)
    intercepts: NDArray[np.float64]  # (fits,)


def svm_for(
    train: Array, test: Array, c: float = 1.0, tolerance: float = TOLERANCE
) -> Callable[[Signs], NDArray[np.float64]]:
    """Return a function from signs to decision values (fits, test trials).

    ``train`` and ``test`` are (trials, features), and ``c`` is libsvm's C.
    """
    if len(train) > max(train.shape[1], WORKING_SET):
        fit, across = _tall_fitter(train, c, tolerance), [train, test.T]
    else:
        fit, across = _gram_fitter(train, c, tolerance), [train @ test.T]

    def decide(signs: Signs) -> NDArray[np.float64]:
        values, intercepts = fit(signs)
        for factor in across:
            values = values @ factor
        return values + intercepts[:, None]

    return decide


def _gram_fitter(patterns: Array, c: float, tolerance: float) -> Callable[[Signs], Fits]:
    gram = c * _finite(patterns @ patterns.T)  # in units of C every box is [0, 1] or [-1, 0]

    @cache
    def eigenpairs() -> tuple[Array, Array]:
        # As sum(b) = 0, the mean pattern plays no part.
        centred = gram - gram.mean(axis=0) - gram.mean(axis=1)[:, None] + gram.mean()
        return _eigenpairs(centred.astype(np.float32), gram.diagonal().max())

    def fit(signs: Signs) -> Fits:
        y, steps = _targets(signs), MAX_SMO_STEPS * len(gram)
        if y.size <= FEW:  # aim as near as ADMM would land, or close trials fall the other way
            b, aim = np.zeros(y.shape), tolerance / 100
        else:
            b, aim = approach(*eigenpairs(), y, square=True), tolerance
        intercepts, gaps = smo(gram, y, b, y - b @ gram, 0.0, aim, steps)
        return _complete(Fits(c * b, intercepts), gaps < tolerance, patterns, y, c)

    return fit


def _tall_fitter(patterns: Array, c: float, tolerance: float) -> Callable[[Signs], Fits]:
    mean = _finite(patterns).mean(axis=0)
    points = np.sqrt(c) * (patterns - mean)
    values, axes = _eigenpairs(points.T @ points, c * mean @ mean)
    vectors = points @ (axes / np.sqrt(values))

    def fit(signs: Signs) -> Fits:
        y = _targets(signs)
        b = approach(values, vectors, y, square=False)
        ends = [_finish(points, *row, tolerance) for row in zip(y, b, strict=True)]
        intercepts, gaps = np.transpose(ends)
        fits = Fits(c * b, intercepts - c * b @ patterns @ mean)
        return _complete(fits, gaps < tolerance, patterns, y, c)

    return fit


def _finish(points: Array, y: Array, b: Array, tolerance: float) -> tuple[float, float]:
    """Run SMO on the trials that most need it, until all are right. Returns intercept and gap."""
    if abs(excess := b.sum()) > 0.5:  # more than one working set may have room for
        heavy = b * excess > 0
        b[heavy] *= 1 - excess / b[heavy].sum()
    for _ in range(MAX_WORKING_SETS):
        residual = y - points @ (b @ points)
        rise = np.where(b < np.maximum(y, 0), residual, -np.inf)
        fall = np.where(b > np.minimum(y, 0), residual, np.inf)
        gap = rise.max() - fall.min()
        if gap < tolerance and abs(b.sum()) < 1e-9:
            break
        half = min(WORKING_SET, len(y) - 1) // 2
        chosen = np.union1d(np.argpartition(-rise, half)[:half], np.argpartition(fall, half)[:half])
        own, part = points[chosen], b[None, chosen].copy()
        state = (y[None, chosen].copy(), part, residual[None, chosen].copy(), b.sum() - part.sum())
        # A working set is seldom the final one, and so is not worth solving to the end.
        enough = max(tolerance / 2, gap / 20)
        _, (left,) = smo(own @ own.T, *state, enough, MAX_SMO_STEPS * len(own))
        b[chosen] = part[0]
        if left > enough:
            break
    return (rise.max() + fall.min()) / 2, gap


def _eigenpairs(matrix: Array, size: float) -> tuple[Array, Array]:
    values, vectors = eigh(matrix, driver="evd", check_finite=False)
    spanned = values > max(1e-6 * values[-1], 1e-9 * size)
    return values[spanned], vectors[:, spanned]


def _finite(array: Array) -> Array:
    if not np.isfinite(array).all():
        raise ValueError("The patterns hold NaN or infinite values.")
    return array.astype(np.float64, copy=False)


def _targets(signs: Signs) -> Array:
    if not ((signs > 0).any(axis=1) & (signs < 0).any(axis=1)).all():
        raise ValueError("Every fit needs trials of both classes.")
    return signs.astype(np.float32, order="C")


def _complete(fits: Fits, done: NDArray[np.bool_], patterns: Array, y: Array, c: float) -> Fits:
    for f in np.flatnonzero(~done):
        used = y[f] != 0
        b, fits.intercepts[f] = interior_point(np.sqrt(c) * patterns[used], y[f, used])
        fits.coefficients[f, used] = c * b
    return fits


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
