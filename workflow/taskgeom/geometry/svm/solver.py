"""Many linear SVMs on the same trials at once: hinge loss, unpenalised bias, as in libsvm.

With b = y * alpha, each fit minimises b'Kb / 2 - y'b subject to sum(b) = 0 and a box. A trial that
a fit leaves out has the box [0, 0], so all fits share the Gram matrix K. ADMM moves them close to
their optima together, at one matrix product per iteration. SMO then finishes each until the
optimality gap that libsvm measures is under the tolerance. So ADMM sets the speed, not the result.
A few fits do not repay ADMM's start, and go straight to SMO or to an interior-point method,
whichever suits them. Every answer is then checked by its duality gap. A fit that is unfinished or
fails the check is done again by the interior-point method, with more care, or else refused.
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
from taskgeom.geometry.svm.optimality import middle_intercept, verified_intercepts

TOLERANCE = 1e-3  # in units of the margin; scikit-learn's default
MAX_SMO_STEPS = 200  # per fit and trial
MAX_NEWTON_STEPS = 200
FEW = 2400  # fits times trials, up to which ADMM is not worth starting
NARROW = 0.7  # features per trial, under which the interior-point method beats SMO
WORKING_SET = 500  # with more trials than this and than features, K is formed for so many at a time
MAX_WORKING_SETS = 1000
FAR = 10  # patterns whose mean is so many times longer than their spread are centred

Signs = NDArray[np.int8]  # (fits, trials): 1 or -1 for a class, 0 to leave a trial out


class Duals(NamedTuple):
    """Fit f decides on pattern x by ``coefficients[f] @ (patterns @ x) + intercepts[f]``.

    The intercept of a fit that is not known to be optimal is NaN.
    """

    coefficients: NDArray[np.float64]  # (..., fits, trials)
    intercepts: NDArray[np.float64]  # (..., fits)


class Fits(NamedTuple):
    """The optimal fits to a stack of patterns. They decide as `Duals` do, but for the ``refitted``.

    Those have weights of their own, because at a large scale or C the terms of
    ``coefficients @ patterns`` cancel until little but rounding error is left.
    """

    coefficients: NDArray[np.float64]  # (layers, fits, trials)
    intercepts: NDArray[np.float64]  # (layers, fits)
    refitted: dict[tuple[int, int], Array]  # weights (features,), by layer and fit

    def weights(self, stack: Array) -> NDArray[np.float64]:
        """Return the weights (layers, fits, features), given the stack that was fitted."""
        weights: NDArray[np.float64] = self.coefficients @ stack
        for (layer, f), refitted in self.refitted.items():
            weights[layer, f] = refitted
        return weights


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
    if z is None and _lies_far(train):
        mean = train.mean(axis=-2, keepdims=True)
        train, z = train - mean, ZScores(mean, sd=np.ones_like(mean))
    stack = train.reshape(-1, trials, features)
    fit = fitter_for(stack, c, tolerance)

    def products(rows: Array) -> Array:
        if z is None:
            return np.asarray(rows @ test.mT)
        rows = rows / z.sd
        return np.asarray(rows @ test.mT - rows @ z.mean.mT)

    def decide(signs: Signs) -> NDArray[np.float64]:
        fits, shape = fit(signs), (*train.shape[:-2], len(signs), -1)
        # Through the weights or through the Gram matrix, whichever takes fewer products.
        by_weights = len(signs) * features * (trials + tested)
        by_gram = trials * tested * (features + len(signs))
        if by_weights < by_gram or fits.refitted:
            values = products(fits.weights(stack).reshape(shape))
        else:
            values = fits.coefficients.reshape(shape) @ products(train)
        return np.asarray(values + fits.intercepts.reshape(shape))

    return decide


def fitter_for(stack: Array, c: float, tolerance: float = TOLERANCE) -> Callable[[Signs], Fits]:
    """Return what fits each layer of (layers, trials, features), or raises a ConvergenceError."""
    fitter = _tall_fitter if stack.shape[1] > max(stack.shape[2], WORKING_SET) else _gram_fitter
    fitters = cache(lambda: [fitter(patterns, c, tolerance) for patterns in stack])

    def fit(signs: Signs) -> Fits:
        y = _targets(signs)
        if signs.size <= FEW and fitter is _gram_fitter:
            duals = _fit_few(stack, y, c, tolerance)
        else:
            coefficients, intercepts = zip(*(fit_layer(y) for fit_layer in fitters()), strict=True)
            duals = Duals(np.array(coefficients), np.array(intercepts))
        return _complete(duals, stack, y, c)

    return fit


def _fit_few(stack: Array, y: Array, c: float, tolerance: float) -> Duals:
    points = np.ascontiguousarray(stack if c == 1 else np.sqrt(c) * stack)
    squares = np.vecdot(points, points)
    # Among points that lie close, nearly all coefficients go to their bounds, one SMO step each.
    spread = squares.mean(axis=1) > 1
    narrow = points.shape[2] < NARROW * np.count_nonzero(y, axis=1)
    steps = MAX_SMO_STEPS * y.shape[1], MAX_NEWTON_STEPS
    b, intercepts = _each(points, y, spread[:, None] & narrow, tolerance, *steps)
    projections = b @ points @ points.mT
    for layer, longest in enumerate(squares.max(axis=1)):
        intercepts[layer] = verified_intercepts(
            y, b[layer], projections[layer], intercepts[layer], longest, tolerance
        )
    return Duals(c * b, intercepts)


def _gram_fitter(patterns: Array, c: float, tolerance: float) -> Callable[[Array], Duals]:
    gram = c * (patterns @ patterns.T)  # in units of C every box is [0, 1] or [-1, 0]
    longest = gram.diagonal().max()
    # As sum(b) = 0, the mean pattern plays no part.
    centred = gram - gram.mean(axis=0) - gram.mean(axis=1)[:, None] + gram.mean()
    eigenpairs = _eigenpairs(centred.astype(np.float32), longest)

    def fit(y: Array) -> Duals:
        b = approach(*eigenpairs, y, square=True)
        residuals = y - b @ gram
        intercepts, gaps = smo(gram, y, b, residuals, 0.0, tolerance, MAX_SMO_STEPS * len(gram))
        intercepts[gaps >= tolerance] = np.nan
        projections = np.matmul(b, gram, out=residuals)  # afresh, as SMO's gather rounding errors
        return Duals(c * b, verified_intercepts(y, b, projections, intercepts, longest, tolerance))

    return fit


def _tall_fitter(patterns: Array, c: float, tolerance: float) -> Callable[[Array], Duals]:
    mean = patterns.mean(axis=0)
    points = np.sqrt(c) * (patterns - mean)
    longest = c * np.vecdot(patterns, patterns).max()
    values, axes = _eigenpairs(points.T @ points, c * mean @ mean)
    vectors = points @ (axes / np.sqrt(values))

    def fit(y: Array) -> Duals:
        b = approach(values, vectors, y, square=False)
        centred = np.array([_finish(points, y[f], b[f], tolerance) for f in range(len(y))])
        weights = c * b @ patterns
        projections, intercepts = weights @ patterns.T, centred - weights @ mean
        return Duals(c * b, verified_intercepts(y, b, projections, intercepts, longest, tolerance))

    return fit


def _finish(points: Array, y: Array, b: Array, tolerance: float) -> float:
    """Run SMO on the trials that most need it, until none does. Returns the intercept or NaN."""
    if abs(excess := b.sum()) > 0.5:  # one working set may not have the room to absorb it
        heavy = b * excess > 0
        b[heavy] *= 1 - excess / b[heavy].sum()
    for _ in range(MAX_WORKING_SETS):
        residual = y - points @ (b @ points)
        rise = np.where(b < np.maximum(y, 0), residual, -np.inf)
        fall = np.where(b > np.minimum(y, 0), residual, np.inf)
        gap = rise.max() - fall.min()
        if gap < tolerance and abs(b.sum()) < 1e-9:
            return float(rise.max() + fall.min()) / 2
        half = min(WORKING_SET, len(y) - 1) // 2
        chosen = np.union1d(np.argpartition(-rise, half)[:half], np.argpartition(fall, half)[:half])
        working, part = points[chosen], b[None, chosen].copy()
        # A working set is seldom the final one, and so is not worth solving to the end.
        enough = max(tolerance / 2, gap / 20)
        _, (left,) = smo(
            gram=working @ working.T,
            y=y[None, chosen].copy(),
            coefficients=part,
            residuals=residual[None, chosen].copy(),
            rest=b.sum() - part.sum(),
            tolerance=enough,
            steps=MAX_SMO_STEPS * len(working),
        )
        b[chosen] = part[0]
        if left > enough:
            break
    return np.nan


def _eigenpairs(matrix: Array, size: float) -> tuple[Array, Array]:
    values, vectors = eigh(matrix, driver="evd", check_finite=False)
    spanned = values > max(1e-6 * values[-1], 1e-9 * size)
    return values[spanned], vectors[:, spanned]


def _finite(array: Array) -> Array:
    if not np.isfinite(array).all():
        raise ValueError("The patterns hold NaN or infinite values.")
    return array.astype(np.float64, copy=False)


def _lies_far(patterns: Array) -> bool:
    """Tell whether the mean of some layer would drown the differences in its Gram matrix."""
    mean = np.ones(patterns.shape[-2]) @ patterns / patterns.shape[-2]
    offset, total = np.vecdot(mean, mean), np.vecdot(patterns, patterns).mean(axis=-1)
    return bool((offset > FAR**2 * (total - offset)).any())


def _targets(signs: Signs) -> Array:
    if not ((signs > 0).any(axis=1) & (signs < 0).any(axis=1)).all():
        raise ValueError("Every fit needs trials of both classes.")
    return signs.astype(np.float32, order="C")


def _complete(duals: Duals, stack: Array, y: Array, c: float) -> Fits:
    """Refit those that are not known to be optimal, on centred and uncorrelated features."""
    fits = Fits(duals.coefficients, duals.intercepts, refitted={})
    for layer, f in np.argwhere(np.isnan(fits.intercepts)):
        used = y[f] != 0
        patterns, signs = stack[layer, used], y[f, used]
        mean = patterns.mean(axis=0)
        scores, sizes, axes = np.linalg.svd(patterns - mean, full_matrices=False)
        points, b = np.ascontiguousarray(np.sqrt(c) * scores * sizes), np.empty(len(signs))
        solution = interior_point(points, signs, b, TOLERANCE / 1000, MAX_NEWTON_STEPS)
        if np.isnan(solution).any():
            raise ConvergenceError("An SVM did not converge. Standardise the patterns.")
        intercept = middle_intercept(signs, points @ solution[:-1], solution[-1], TOLERANCE / 1000)
        fits.refitted[layer, f] = weights = np.sqrt(c) * solution[:-1] @ axes
        fits.coefficients[layer, f, used] = c * b
        fits.intercepts[layer, f] = intercept - weights @ mean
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
                upper, lower = (1.0 if sign[k] > 0 else 0.0), (-1.0 if sign[k] < 0 else 0.0)
                rising[k] = residual[k] if b[k] < upper else -np.inf
                falling[k] = residual[k] if b[k] > lower else np.inf
            top, bottom, best, i, j = -np.inf, np.inf, 0.0, 0, 0
            for k in range(n):
                if rising[k] > top:
                    top, i = rising[k], k
                if falling[k] < bottom:
                    bottom = falling[k]
            row, square = gram[i], diagonal[i]
            for k in range(n):
                slope, curvature = top - falling[k], square + diagonal[k] - 2 * row[k]
                slope = slope if slope > 0 else 0
                curvature = curvature if curvature > 1e-12 else 1e-12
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
    stack: Array, y: Array, by_newton: Array, tolerance: float, smo_steps: int, newton_steps: int
) -> tuple[Array, Array]:
    """Fit one at a time, at C = 1. The intercept of a fit that does not converge is NaN.

    ``by_newton`` (layers, fits) chooses the interior-point method over SMO.
    """
    b, intercepts = np.zeros((len(stack), *y.shape)), np.empty((len(stack), len(y)))
    for layer in range(len(stack)):
        points, gram = stack[layer], np.empty((0, 0))
        for f in range(len(y)):
            if by_newton[layer, f]:
                solution = interior_point(points, y[f], b[layer, f], tolerance, newton_steps)
                intercepts[layer, f] = solution[-1]
                continue
            if not len(gram):
                gram = points @ points.T
            signs, coefficients = y[f : f + 1], b[layer, f : f + 1]
            residuals = signs.astype(np.float64)
            # Aim as near as ADMM would land, or close trials fall the other way.
            found, gaps = smo(gram, signs, coefficients, residuals, 0.0, tolerance / 30, smo_steps)
            intercepts[layer, f] = found[0] if gaps[0] < tolerance else np.nan
    return b, intercepts
