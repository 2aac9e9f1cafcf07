"""Many linear SVMs on the same trials at once: hinge loss, unpenalised bias, as in libsvm.

With b = y * alpha, each fit minimises b'Kb / 2 - y'b subject to sum(b) = 0 and a box. A trial that
a fit leaves out has the box [0, 0], so all fits share the Gram matrix K. ADMM moves them close to
their optima together, at one matrix product per iteration. SMO then finishes each until the
optimality gap that libsvm measures is under the tolerance. So ADMM sets the speed, not the result.
A fit that SMO cannot finish in good time goes to an interior-point method. A few fits do not repay
ADMM's start, and go straight to whichever of the other two suits them.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import eigh

from taskgeom.compiled import Array, kernel
from taskgeom.errors import ConvergenceError
from taskgeom.geometry.svm.admm import approach
from taskgeom.geometry.svm.interior import interior_point

TOLERANCE = 1e-3  # in units of the margin; scikit-learn's default
MAX_SMO_STEPS = 200  # per fit and trial
MAX_NEWTON_STEPS = 200
FEW = 2400  # fits times trials, up to which ADMM is not worth starting
NARROW = 0.7  # features per trial, under which the interior-point method beats SMO
WORKING_SET = 500  # with more trials than this and than features, K is formed for so many at a time
MAX_WORKING_SETS = 1000

Signs = NDArray[np.int8]  # (fits, trials): 1 or -1 for a class, 0 to leave a trial out


class Fits(NamedTuple):
    """Fit f decides on pattern x by ``coefficients[f] @ (patterns @ x) + intercepts[f]``."""

    coefficients: NDArray[np.float64]  # (fits, trials)
    intercepts: NDArray[np.float64]  # (fits,)


class ZScores(NamedTuple):
    """What z-scores some patterns. Each is (..., 1, features)."""

    mean: Array
    sd: Array


def svm_for(
    train: Array,
    test: Array,
    c: float = 1.0,
    tolerance: float = TOLERANCE,
    z: ZScores | None = None,
) -> Callable[[Signs], NDArray[np.float64]]:
    """Return a function from signs to decision values (..., fits, test trials).

    ``train`` and ``test`` are (..., trials, features), where a leading axis stacks patterns that
    are fitted apart. ``c`` is libsvm's C. If ``train`` is z-scored, ``z`` says how. It is then
    applied to the weights, since a whole stack may share its ``test``.
    """
    (trials, features), tested, train = train.shape[-2:], test.shape[-2], _finite(train)
    fit = fitter_for(train.reshape(-1, trials, features), c, tolerance)

    def products(rows: Array) -> Array:
        if z is None:
            return np.asarray(rows @ test.mT)
        rows = rows / z.sd
        return np.asarray(rows @ test.mT - rows @ z.mean.mT)

    def decide(signs: Signs) -> NDArray[np.float64]:
        b, intercepts = fit(signs)
        b = b.reshape(*train.shape[:-2], *signs.shape)
        # Through the weights or through the Gram matrix, whichever takes fewer products.
        if len(signs) * features * (trials + tested) < trials * tested * (features + len(signs)):
            values = products(b @ train)
        else:
            values = b @ products(train)
        return np.asarray(values + intercepts.reshape(*b.shape[:-1], 1))

    return decide


def fitter_for(stack: Array, c: float, tolerance: float = TOLERANCE) -> Callable[[Signs], Fits]:
    """Return what fits each layer of (layers, trials, features). Its `Fits` have that axis too."""
    fitter = _tall_fitter if stack.shape[1] > max(stack.shape[2], WORKING_SET) else _gram_fitter
    fitters = cache(lambda: [fitter(own, c, tolerance) for own in stack])

    def fit(signs: Signs) -> Fits:
        if signs.size <= FEW and fitter is _gram_fitter:
            return _fit_few(stack, _targets(signs), c, tolerance)
        return Fits(*map(np.array, zip(*(own(signs) for own in fitters()), strict=True)))

    return fit


def _fit_few(stack: Array, y: Array, c: float, tolerance: float) -> Fits:
    steps = MAX_SMO_STEPS * y.shape[1], MAX_NEWTON_STEPS
    b, intercepts = _each(
        np.ascontiguousarray(stack if c == 1 else np.sqrt(c) * stack), y, tolerance, *steps
    )
    b *= c
    for at in np.flatnonzero(np.isnan(intercepts).any(axis=1)):
        _complete(Fits(b[at], intercepts[at]), ~np.isnan(intercepts[at]), stack[at], y, c)
    return Fits(b, intercepts)


def _gram_fitter(patterns: Array, c: float, tolerance: float) -> Callable[[Signs], Fits]:
    gram = c * (patterns @ patterns.T)  # in units of C every box is [0, 1] or [-1, 0]
    # As sum(b) = 0, the mean pattern plays no part.
    centred = gram - gram.mean(axis=0) - gram.mean(axis=1)[:, None] + gram.mean()
    eigenpairs = _eigenpairs(centred.astype(np.float32), gram.diagonal().max())

    def fit(signs: Signs) -> Fits:
        y, steps = _targets(signs), MAX_SMO_STEPS * len(gram)
        b = approach(*eigenpairs, y, square=True)
        intercepts, gaps = smo(gram, y, b, y - b @ gram, 0.0, tolerance, steps)
        return _complete(Fits(c * b, intercepts), gaps < tolerance, patterns, y, c)

    return fit


def _tall_fitter(patterns: Array, c: float, tolerance: float) -> Callable[[Signs], Fits]:
    mean = patterns.mean(axis=0)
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
    if abs(excess := b.sum()) > 0.5:  # one working set may not have the room to absorb it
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
        mean = patterns[used].mean(axis=0)
        axes, sizes, _ = np.linalg.svd(patterns[used] - mean, full_matrices=False)
        points = np.ascontiguousarray(np.sqrt(c) * axes * sizes)
        b, intercept = interior_point(points, y[f, used], TOLERANCE / 1000, MAX_NEWTON_STEPS)
        if np.isnan(intercept):
            raise ConvergenceError("An SVM did not converge. Standardise the patterns.")
        fits.coefficients[f, used] = c * b
        fits.intercepts[f] = intercept - c * b @ patterns[used] @ mean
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
    rising, falling, gains = np.empty(n), np.empty(n), np.empty(n)
    for f in range(len(y)):
        b, residual, sign = coefficients[f], residuals[f], y[f]
        _make_feasible(gram, sign, b, residual, b.sum() + rest)
        top = bottom = 0.0
        for _ in range(steps):
            # Raise the coefficient i that gains most, and lower the j that goes best with it. The
            # arithmetic is kept apart from the search, so that it vectorises.
            for k in range(n):
                rising[k] = residual[k] if b[k] < (sign[k] > 0) else -np.inf
                falling[k] = residual[k] if -b[k] < (sign[k] < 0) else np.inf
            top, bottom, best, i, j = -np.inf, np.inf, 0.0, 0, 0
            for k in range(n):
                if rising[k] > top:
                    top, i = rising[k], k
                if falling[k] < bottom:
                    bottom = falling[k]
            row, own = gram[i], diagonal[i]
            for k in range(n):
                slope, curvature = top - falling[k], own + diagonal[k] - 2 * row[k]
                slope, curvature = (
                    (slope if slope > 0 else 0),
                    (curvature if curvature > 1e-12 else 1e-12),
                )
                gains[k] = slope * slope / curvature
            for k in range(n):
                if gains[k] > best:
                    best, j = gains[k], k
            if top - bottom < tolerance:
                break
            room = min(max(sign[i], 0) - b[i], b[j] - min(sign[j], 0))
            step = min(best / (top - residual[j]), room)
            b[i] += step
            b[j] -= step
            other = gram[j]
            for k in range(n):
                residual[k] -= step * (row[k] - other[k])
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


@kernel
def _each(
    stack: Array, y: Array, tolerance: float, smo_steps: int, newton_steps: int
) -> tuple[Array, Array]:
    """Fit one at a time, at C = 1. The intercept of a fit that does not converge is NaN."""
    b, intercepts = np.zeros((len(stack), *y.shape)), np.empty((len(stack), len(y)))
    for at in range(len(stack)):
        points, gram = stack[at], np.empty((0, 0))
        # Among points that lie close, nearly all coefficients go to their bounds, one step each.
        spread = points.ravel() @ points.ravel() > len(points)
        for f in range(len(y)):
            used = np.flatnonzero(y[f])
            if spread and points.shape[1] < NARROW * len(used):
                own, intercepts[at, f] = interior_point(
                    points[used], y[f][used], tolerance, newton_steps
                )
                for i in range(len(used)):
                    b[at, f, used[i]] = own[i]
                continue
            if not len(gram):
                gram = points @ points.T
            signs = y[f : f + 1]
            # Aim as near as ADMM would land, or close trials fall the other way.
            state = b[at, f : f + 1], signs.astype(np.float64)
            found, gaps = smo(gram, signs, *state, 0.0, tolerance / 30, smo_steps)
            intercepts[at, f] = found[0] if gaps[0] < tolerance else np.nan
    return b, intercepts
