"""Many linear SVMs on the same trials at once: hinge loss, unpenalised bias, as in libsvm.

With b = y * alpha, each fit minimises b'Kb / 2 - y'b subject to sum(b) = 0 and a box. A trial that
a fit leaves out has the box [0, 0], so all fits share the Gram matrix K. ADMM moves them close to
their optima together, at one matrix product per iteration. SMO then finishes each until the
optimality gap that libsvm measures is under the tolerance. So ADMM sets the speed, not the result.
A few fits do not repay ADMM's start, and go straight to SMO or to an interior-point method,
whichever suits them. `large` combines the three for many trials. Every answer is then checked by
its duality gap. A fit that is unfinished or fails the check is done again by the interior-point
method, with more care, or else refused.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import eigh

from taskgeom.compiled import Array, kernel
from taskgeom.errors import ConvergenceError
from taskgeom.geometry.svm.admm import approach
from taskgeom.geometry.svm.interior import interior_point
from taskgeom.geometry.svm.large import fit_large, heights_of, weighted_sum
from taskgeom.geometry.svm.optimality import middle_intercept, verified_intercepts
from taskgeom.geometry.svm.smo import smo

TOLERANCE = 1e-3  # in units of the margin; scikit-learn's default
ROUGH = 0.03  # a tolerance that does where only the distribution of accuracies counts
FINER = 30  # SMO alone aims as near as ADMM would land, or close trials fall the other way
MAX_SMO_STEPS = 200  # per fit and trial
MAX_NEWTON_STEPS = 200
FEW = 2400  # fits times trials, up to which ADMM is not worth starting
NARROW, ROUGHLY_NARROW = 0.7, 0.5  # features per trial, under which Newton's steps beat SMO's
LARGE = 500  # trials, above which `fit_large` takes over, but for many fits to many features
SLIM = 60  # features, up to which a few fits to more trials are quick without it
MAX_SHARED = 3000  # trials, whose Gram matrix many fits share
MAX_REFITTED = 5000  # trials or features, whichever are fewer
FAR = 10  # patterns whose mean is so many times longer than their spread are centred
UNFINISHED = "An SVM did not converge. Standardise the patterns."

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
        weights: NDArray[np.float64]
        if stack.dtype == np.float64:
            weights = self.coefficients @ stack
        else:  # NumPy would copy it
            rows, pairs = np.arange(stack.shape[1]), zip(stack, self.coefficients, strict=True)
            weights = np.array([[weighted_sum(layer, rows, b) for b in bs] for layer, bs in pairs])
        for (layer, f), refitted in self.refitted.items():
            weights[layer, f] = refitted
        return weights


class ZScores(NamedTuple):
    """What z-scores some patterns. Each is (..., 1, features)."""

    mean: Array
    sd: Array


def svm_for(
    train: Array,
    signs: Signs,
    tested: int,
    c: float = 1.0,
    tolerance: float = TOLERANCE,
    z: ZScores | None = None,
) -> Callable[[Array], NDArray[np.float64]]:
    """Fit, and return a function from test patterns to decision values (..., fits, test trials).

    Patterns are (..., trials, features), where a leading axis stacks those that are fitted apart.
    ``tested`` is about how many test trials there will be, and ``c`` is libsvm's C. If ``train`` is
    centred, ``z`` says how. It is then applied to the weights, since a stack may share its test.
    """
    trials, features = train.shape[-2:]
    if not np.isfinite(train).all():
        raise ValueError("The patterns hold NaN or infinite values.")
    if z is None or trials <= LARGE:
        train = train.astype(np.float64, copy=False)
    if z is None and lies_far(train):
        mean = train.mean(axis=-2, keepdims=True)
        train, z = train - mean, ZScores(mean, sd=np.ones_like(mean))
    stack, shape = train.reshape(-1, trials, features), (*train.shape[:-2], len(signs), -1)
    fits = fit(stack, signs, c, tolerance)
    # Through the weights or through the Gram matrix, whichever takes fewer products.
    by_weights = len(signs) * features * (trials + tested)
    by_gram = trials * tested * (features + len(signs))
    if by_weights < by_gram or fits.refitted or train.dtype != np.float64:
        rows, mixing = fits.weights(stack).reshape(shape), None
    else:
        rows, mixing = train, fits.coefficients.reshape(shape)
    rows, intercepts = rows if z is None else rows / z.sd, fits.intercepts.reshape(shape)
    offsets = 0 if z is None else rows @ z.mean.mT

    def decide(test: Array) -> NDArray[np.float64]:
        products = rows @ test.mT - offsets
        return np.asarray((products if mixing is None else mixing @ products) + intercepts)

    return decide


def fit(stack: Array, signs: Signs, c: float, tolerance: float = TOLERANCE) -> Fits:
    """Fit each layer of (layers, trials, features), or raise a ConvergenceError.

    Layers that are centred, and have more than LARGE trials, may be in single precision.
    """
    y, (_, trials, features) = _targets(signs), stack.shape
    if y.size <= FEW and (trials <= LARGE or features <= SLIM):
        return _complete(
            _fit_few(stack.astype(np.float64, copy=False), y, c, tolerance), stack, y, c
        )
    # One decomposition of the Gram matrix costs as much as a fit for each hundred trials.
    shared = trials <= LARGE or trials <= min(features, 100 * len(y), MAX_SHARED)
    layers = [(_fit_many if shared else _fit_large)(layer, y, c, tolerance) for layer in stack]
    coefficients, intercepts = zip(*layers, strict=True)
    return _complete(Duals(np.array(coefficients), np.array(intercepts)), stack, y, c)


def suits_products(signs: Signs, trials: int, features: int, tolerance: float) -> bool:
    """Say whether `decide_by_products` is the quicker way to fit to some of so many trials."""
    return trials <= LARGE and signs.size <= FEW and features >= _narrow(tolerance) * signs.shape[1]


def decide_by_products(
    products: Array, fitted: Array, signs: Signs, c: float, tolerance: float
) -> Array:
    """Fit to some trials, given the inner products (layers, trials, trials) of all, centred.

    Returns every trial's decision values (layers, fits, trials). They are NaN where a fit failed.
    """
    steps = MAX_SMO_STEPS * len(fitted)
    return _each_by_products(products, fitted, _targets(signs), c, tolerance, steps)


def _narrow(tolerance: float) -> float:
    return ROUGHLY_NARROW if tolerance >= ROUGH else NARROW


def _fit_few(stack: Array, y: Array, c: float, tolerance: float) -> Duals:
    points = np.ascontiguousarray(stack if c == 1 else np.sqrt(c) * stack)
    squares = np.vecdot(points, points)
    # Among points that lie close, nearly all coefficients go to their bounds, one SMO step each.
    spread = squares.mean(axis=1) > 1
    narrow = points.shape[2] < _narrow(tolerance) * np.count_nonzero(y, axis=1)
    steps = MAX_SMO_STEPS * y.shape[1], MAX_NEWTON_STEPS
    b, intercepts = _each(points, y, spread[:, None] & narrow, tolerance, *steps)
    _verify_each(y, b, b @ points @ points.mT, intercepts, squares.max(axis=1), tolerance)
    return Duals(c * b, intercepts)


def _fit_many(patterns: Array, y: Array, c: float, tolerance: float) -> Duals:
    patterns = patterns.astype(np.float64, copy=False)
    gram = c * (patterns @ patterns.T)  # in units of C every box is [0, 1] or [-1, 0]
    longest = gram.diagonal().max()
    # As sum(b) = 0, the mean pattern plays no part.
    centred = gram - gram.mean(axis=0) - gram.mean(axis=1)[:, None] + gram.mean()
    b = approach(*_eigenpairs(centred.astype(np.float32), longest), y, max(tolerance, TOLERANCE))
    residuals = y - b @ gram
    intercepts, gaps = smo(gram, y, b, residuals, 0.0, tolerance, MAX_SMO_STEPS * len(gram))
    intercepts[gaps >= tolerance] = np.nan
    # Computed afresh, since SMO's updates gather rounding errors.
    projections = np.matmul(b, gram, out=residuals)
    return Duals(c * b, verified_intercepts(y, b, projections, intercepts, longest, tolerance))


def _fit_large(patterns: Array, y: Array, c: float, tolerance: float) -> Duals:
    b, intercepts = fit_large(patterns, y, c, tolerance)
    return Duals(c * b, intercepts)


def _eigenpairs(matrix: Array, size: float) -> tuple[Array, Array]:
    values, vectors = eigh(matrix, driver="evd", check_finite=False)
    spanned = values > max(1e-6 * values[-1], 1e-9 * size)
    return values[spanned], vectors[:, spanned]


def lies_far(patterns: Array) -> bool:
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
        if min(used.sum(), stack.shape[2]) > MAX_REFITTED:
            raise ConvergenceError(UNFINISHED)
        patterns, signs = stack[layer, used].astype(np.float64, copy=False), y[f, used]
        mean = patterns.mean(axis=0)
        scores, sizes, axes = np.linalg.svd(patterns - mean, full_matrices=False)
        points, b = np.ascontiguousarray(np.sqrt(c) * scores * sizes), np.empty(len(signs))
        solution = interior_point(points, signs, b, TOLERANCE / 1000, MAX_NEWTON_STEPS)
        if np.isnan(solution).any():
            raise ConvergenceError(UNFINISHED)
        intercept = middle_intercept(signs, points @ solution[:-1], solution[-1], TOLERANCE / 1000)
        fits.refitted[layer, f] = weights = np.sqrt(c) * solution[:-1] @ axes
        fits.coefficients[layer, f, used] = c * b
        fits.intercepts[layer, f] = intercept - weights @ mean
    return fits


@kernel
def _each(
    stack: Array, y: Array, by_newton: Array, tolerance: float, smo_steps: int, newton_steps: int
) -> tuple[Array, Array]:
    """Fit one at a time, at C = 1. The intercept of a fit that does not converge is NaN.

    ``by_newton`` (layers, fits) chooses the interior-point method over SMO, unless the classes lie
    far apart.
    """
    b, intercepts = np.zeros((len(stack), *y.shape)), np.empty((len(stack), len(y)))
    for layer in range(len(stack)):
        points, gram = stack[layer], np.empty((0, 0))
        for f in range(len(y)):
            if by_newton[layer, f] and not heights_of(points, y[f])[1]:
                solution = interior_point(points, y[f], b[layer, f], tolerance, newton_steps)
                intercepts[layer, f] = solution[-1]
                continue
            if not len(gram):
                gram = points @ points.T
            intercepts[layer, f] = _by_smo(
                gram, y[f : f + 1], b[layer, f : f + 1], tolerance, smo_steps
            )[0]
    return b, intercepts


@kernel
def _verify_each(
    y: Array, b: Array, projections: Array, intercepts: Array, longest: Array, tolerance: float
) -> None:
    """Replace the intercepts (layers, fits) by the verified ones."""
    for at in range(len(b)):
        found = verified_intercepts(
            y, b[at], projections[at], intercepts[at], longest[at], tolerance
        )
        for f in range(len(y)):
            intercepts[at, f] = found[f]


@kernel
def _each_by_products(
    products: Array, fitted: Array, y: Array, c: float, tolerance: float, steps: int
) -> Array:
    values = np.zeros((len(products), len(y), products.shape[1]))
    gram = np.empty((len(fitted), len(fitted)))
    for layer in range(len(products)):
        for i, trial in enumerate(fitted):
            row = products[layer, trial]
            for j, other in enumerate(fitted):
                gram[i, j] = c * row[other]
        b, projections = np.zeros(y.shape), np.empty(y.shape)
        intercepts = _by_smo(gram, y, b, tolerance, steps)
        for f in range(len(y)):
            decisions = values[layer, f]
            for i, trial in enumerate(fitted):
                row, weight = products[layer, trial], c * b[f, i]
                for k in range(len(row)):
                    decisions[k] += weight * row[k]
            for i, trial in enumerate(fitted):
                projections[f, i] = decisions[trial]
        longest = np.diag(gram).max()
        intercepts = verified_intercepts(y, b, projections, intercepts, longest, tolerance)
        for f in range(len(y)):
            for k in range(values.shape[2]):
                values[layer, f, k] += intercepts[f]
    return values


@kernel
def _by_smo(gram: Array, y: Array, b: Array, tolerance: float, steps: int) -> Array:
    """Fit from coefficients of 0, in place. Returns the intercepts, with NaN for no convergence."""
    aim = tolerance / (2 if tolerance >= ROUGH else FINER)
    intercepts, gaps = smo(gram, y, b, y.astype(np.float64), 0.0, aim, steps)
    for f in range(len(y)):
        if not gaps[f] < tolerance:
            intercepts[f] = np.nan
    return intercepts
