"""Many linear SVMs on the same trials at once: hinge loss, unpenalised bias, as in libsvm.

With b = y * alpha, each fit minimises b'Kb / 2 - y'b subject to sum(b) = 0 and a box. A trial that
a fit leaves out has the box [0, 0], so all fits share the Gram matrix K. ADMM moves them close to
their optima together, at one matrix product per iteration. SMO then finishes each until the
optimality gap that libsvm measures is under the tolerance. So ADMM sets the speed, not the result.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import eigh

from taskgeom.compiled import Array, kernel

TOLERANCE = 1e-3  # in units of the margin; scikit-learn's default
MAX_SMO_STEPS = 10**7  # per fit

# These change the time alone.
RELAXATION = 1.8
ITERATIONS = 10  # of ADMM between checks
MAX_CHECKS = 100
HANDOVER = 5e-3  # the estimated gap at which SMO takes over
BLOCK = 128  # fits that iterate together and stay in the processor's cache
PILOT = 16  # fits that tune ADMM's penalty


class Fits(NamedTuple):
    """Fit f decides on pattern x by ``coefficients[f] @ (patterns @ x) + intercepts[f]``."""

    coefficients: NDArray[np.float64]  # (fits, trials)
    intercepts: NDArray[np.float64]  # (fits,)


def fit_svms(
    gram: NDArray[np.floating],
    signs: NDArray[np.int8],
    c: float = 1.0,
    tolerance: float = TOLERANCE,
) -> Fits:
    """Fit one SVM per row of ``signs`` (fits, trials): 1 or -1 for a class, 0 to leave a trial out.

    ``gram`` (trials, trials) holds the patterns' inner products, and ``c`` is libsvm's C.
    """
    if not ((signs > 0).any(axis=1) & (signs < 0).any(axis=1)).all():
        raise ValueError("Every fit needs trials of both classes.")
    if not np.isfinite(gram).all():
        raise ValueError("The patterns hold NaN or infinite values.")
    # In units of C every box is [0, 1] or [-1, 0].
    gram, y = c * gram.astype(np.float64), signs.astype(np.float32, order="C")
    coefficients = _admm(gram, y)
    residuals = y - coefficients @ gram
    intercepts, gaps = _smo(gram, y, coefficients, residuals, tolerance, MAX_SMO_STEPS)
    if not (converged := gaps < tolerance).all():
        raise ArithmeticError(
            f"{(~converged).sum()} of {len(gaps)} SVMs did not converge: the optimality gap is "
            f"{gaps.max():.2g}, not under {tolerance:g}. Standardise the patterns or lower C."
        )
    return Fits(c * coefficients, intercepts)


def _admm(gram: Array, y: Array) -> Array:
    """Return coefficients (fits, trials) that are inside their boxes and close to optimal."""
    # As sum(b) = 0, the mean pattern plays no part.
    centred = gram - gram.mean(axis=0) - gram.mean(axis=1)[:, None] + gram.mean()
    values, vectors = eigh(centred.astype(np.float32), driver="evd", check_finite=False)
    spanned = values > max(1e-6 * values[-1], 1e-9 * gram.diagonal().max())
    if not spanned.any():
        return np.zeros(y.shape)
    values, vectors = values[spanned], vectors[:, spanned]

    rho = _tune_penalty(values, vectors, y[:: max(1, len(y) // PILOT)].copy())
    left, right = _projector(values, vectors, rho)
    state, active = np.zeros_like(y), np.arange(len(y))
    for _ in range(MAX_CHECKS):
        moves = [
            _iterate(state, y, active[start : start + BLOCK], left, right, rho)
            for start in range(0, len(active), BLOCK)
        ]
        active = active[np.concatenate(moves) * (rho + centred.diagonal().mean()) > HANDOVER]
        if not len(active):
            break
    return _into_box(state, y).astype(np.float64)


def _into_box(state: Array, y: Array) -> Array:
    boxed: Array = np.clip(state, np.minimum(y, 0), np.maximum(y, 0))
    return boxed


def _tune_penalty(values: Array, vectors: Array, y: Array) -> float:
    """Find the penalty rho at which the coefficients are twice their scaled multipliers.

    That balance was fastest from 10 to 700 voxels. A tenfold error in rho costs tenfold time.
    """
    rho, state = float(np.median(values)), np.zeros_like(y)
    for _ in range(5):
        _iterate(state, y, np.arange(len(y)), *_projector(values, vectors, rho), rho)
        boxed = _into_box(state, y)
        ratio = 2 * np.linalg.norm(state - boxed) / max(np.linalg.norm(boxed), 1e-30)
        factor = float(np.clip(ratio, 0.1, 10))
        rho, state = rho * factor, boxed + (state - boxed) / factor
        if 0.8 < factor < 1.25:
            break
    return rho


def _projector(values: Array, vectors: Array, rho: float) -> tuple[Array, Array]:
    """Factor P, where I - P is rho * inverse(K + rho I) on the vectors that sum to zero.

    With few voxels, two thin factors cost less than P. Otherwise the first factor is empty.
    """
    trials = len(vectors)
    basis = np.full((trials, len(values) + 1), trials**-0.5, np.float32)
    basis[:, :-1] = vectors * np.sqrt(values / (values + rho))
    if 2 * basis.shape[1] < trials:
        return basis, basis.T.copy()
    return np.empty((0, 0), np.float32), basis @ basis.T


@kernel
def _iterate(
    states: Array, signs: Array, fits: Array, left: Array, right: Array, rho: float
) -> Array:
    """Advance some fits, and return how far each still moved in the last iteration.

    A state is the coefficients plus their scaled multipliers, so clipping it gives the former.
    """
    state, y = states[fits], signs[fits]
    target, projected = np.empty_like(y), np.empty_like(y)
    pull, relaxation = np.float32(1 / rho), np.float32(RELAXATION)
    moves = np.zeros(len(fits), np.float32)
    for f in range(len(fits)):
        for i in range(y.shape[1]):
            target[f, i] = (
                np.float32(2) * _clip(state[f, i], y[f, i]) - state[f, i] + pull * y[f, i]
            )
    for _ in range(ITERATIONS):
        np.dot(np.dot(target, left) if len(left) else target, right, projected)
        for f in range(len(fits)):
            squares = np.float32(0)
            for i in range(y.shape[1]):
                move = target[f, i] - projected[f, i] - _clip(state[f, i], y[f, i])
                moved = state[f, i] + relaxation * move
                state[f, i] = moved
                target[f, i] = np.float32(2) * _clip(moved, y[f, i]) - moved + pull * y[f, i]
                squares += move * move
            moves[f] = np.sqrt(squares)
    for f in range(len(fits)):
        for i in range(y.shape[1]):
            states[fits[f], i] = state[f, i]
    return moves


@kernel
def _clip(value: float, sign: float) -> float:
    zero = sign - sign  # of the same precision
    low, high = (sign if sign < zero else zero), (sign if sign > zero else zero)
    value = low if value < low else value
    return high if value > high else value


@kernel
def _smo(
    gram: Array, y: Array, coefficients: Array, residuals: Array, tolerance: float, steps: int
) -> tuple[Array, Array]:
    """Finish the fits in place, and return their intercepts and gaps. Residuals are y - Kb."""
    n = len(gram)
    intercepts, gaps, diagonal = np.empty(len(y)), np.empty(len(y)), np.diag(gram)
    for f in range(len(y)):
        b, residual, sign = coefficients[f], residuals[f], y[f]
        _make_feasible(gram, sign, b, residual)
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
def _make_feasible(gram: Array, sign: Array, b: Array, residual: Array) -> None:
    """Bring sum(b) to zero. Coefficients on a bound are likely right, so they move last."""
    excess = b.sum()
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
