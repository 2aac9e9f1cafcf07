"""ADMM, which brings the SVMs of `solver` close to their optima together."""

import numpy as np

from taskgeom.compiled import Array, kernel
from taskgeom.geometry.svm.symmetric import Symmetric

# These settings change how long a fit takes, and not its result.
RELAXATION = 1.8
ITERATIONS = 10  # between checks
MAX_CHECKS = 100
HANDOVER = 5  # the estimated gap at which SMO takes over, in tolerances
BLOCK = 128  # fits that iterate together and stay in the processor's cache
LEAST_PENALTY = 1.0  # times the least eigenvalue of a Gram matrix of full rank
PILOT = 16  # fits that tune the penalty
DOUBT = 25  # typical moves, within which a trial may yet leave its bound
# A working set may hold at most this share and this number of doubtful trials.
SURPLUS, SPARE = 0.08, 120
TUNED_CHECKS = 8  # the first check at which a large fit may change its penalty


def approach(values: Array, vectors: Array, y: Array, tolerance: float) -> Array:
    """Return coefficients (fits, trials) that are inside their boxes and close to optimal.

    ``values`` and ``vectors`` (trials, values) are the centred Gram matrix's positive eigenpairs.
    """
    if not len(values):
        return np.zeros(y.shape)
    rho = _tune_penalty(values, vectors, y[:: max(1, len(y) // PILOT)].copy())
    left, right = _projector(values, vectors, rho)
    state, active = np.zeros_like(y), np.arange(len(y))
    for _ in range(MAX_CHECKS):
        moves = [
            _iterate(state, y, active[start : start + BLOCK], left, right, rho)
            for start in range(0, len(active), BLOCK)
        ]
        active = active[
            np.concatenate(moves) * (rho + values.sum() / len(vectors)) > HANDOVER * tolerance
        ]
        if not len(active):
            break
    return _into_box(state, y).astype(np.float64)


def locate_margins(points: Array, y: Array, c: float) -> tuple[Array, Array]:
    """Return coefficients (fits, trials) in their boxes, and mark those that may end inside them.

    ``points`` (trials, features) are centred, and many. Cholesky's factor of their covariance takes
    the place of eigenpairs, which would cost more than all iterations.
    """
    (trials, features), used = points.shape, y != 0
    covariance = Symmetric([points.T], features, 1.0, points.dtype)
    # Between the best penalty for classes that overlap, and that for classes that lie apart.
    rho = max(1.0, float(np.sqrt(c * covariance.diagonal.mean())))
    covariance.factorise(rho / c)
    state, moves = np.zeros_like(y), np.zeros(len(y), np.float32)
    for check in range(MAX_CHECKS // 2):
        pull = np.float32(1 / rho)
        target = 2 * _into_box(state, y) - state + pull * y
        for _ in range(ITERATIONS):
            projected = covariance.solve(target @ points) @ points.T
            projected += target.sum(axis=1, keepdims=True) / trials
            _relax(state, y, target, projected, pull, moves)
        boxed = _into_box(state, y)
        beyond = (state - boxed) * used
        doubtful = used & (np.abs(beyond) <= DOUBT * moves[:, None] / np.sqrt(trials))
        inside = min(np.count_nonzero(used & (beyond == 0)) / len(y), features)
        factor = float(np.clip(np.linalg.norm(beyond) / (np.linalg.norm(boxed) or 1), 0.1, 10))
        if check < TUNED_CHECKS and not 0.5 < factor < 2:
            rho, state = rho * factor, boxed + (state - boxed) / factor
            covariance.factorise(rho / c)
        elif doubtful.sum() / len(y) <= (1 + SURPLUS) * inside + SPARE:
            break
    # A trial too many costs less than a second working set.
    size = int((1 + 2 * SURPLUS) * inside) + SPARE // 4
    nearest = np.where(used, np.abs(beyond), np.inf).argsort()[:, :size]
    np.put_along_axis(doubtful, nearest, True, axis=1)
    return boxed.astype(np.float64), doubtful & used


def _into_box(state: Array, y: Array) -> Array:
    boxed: Array = np.clip(state, np.minimum(y, 0), np.maximum(y, 0))
    return boxed


def _tune_penalty(values: Array, vectors: Array, y: Array) -> float:
    """Find the penalty rho at which the coefficients are twice their scaled multipliers.

    That balance was fastest from 10 to 700 voxels. A tenfold error in rho costs tenfold time.
    """
    rho, state = float(np.median(values)), np.zeros_like(y)
    # With many features all trials lie on a margin. Without multipliers, the balance would be at 0.
    least = LEAST_PENALTY * values[0] if len(values) >= len(vectors) - 1 else 0
    for _ in range(5):
        _iterate(state, y, np.arange(len(y)), *_projector(values, vectors, rho), rho)
        boxed = _into_box(state, y)
        ratio = 2 * np.linalg.norm(state - boxed) / max(np.linalg.norm(boxed), 1e-30)
        factor = float(np.clip(ratio, max(0.1, least / rho), 10))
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
    pull, moves = np.float32(1 / rho), np.zeros(len(fits), np.float32)
    for f in range(len(fits)):
        for i in range(y.shape[1]):
            target[f, i] = (
                np.float32(2) * _clip(state[f, i], y[f, i]) - state[f, i] + pull * y[f, i]
            )
    for _ in range(ITERATIONS):
        np.dot(np.dot(target, left) if len(left) else target, right, projected)
        _relax(state, y, target, projected, pull, moves)
    for f in range(len(fits)):
        for i in range(y.shape[1]):
            states[fits[f], i] = state[f, i]
    return moves


@kernel
def _relax(
    state: Array, y: Array, target: Array, projected: Array, pull: np.float32, moves: Array
) -> None:
    """Move each state by what projecting its target left, and set the next target."""
    relaxation = np.float32(RELAXATION)
    for f in range(len(y)):
        squares = np.float32(0)
        for i in range(y.shape[1]):
            move = target[f, i] - projected[f, i] - _clip(state[f, i], y[f, i])
            moved = state[f, i] + relaxation * move
            state[f, i] = moved
            target[f, i] = np.float32(2) * _clip(moved, y[f, i]) - moved + pull * y[f, i]
            squares += move * move
        moves[f] = np.sqrt(squares)


@kernel
def _clip(value: float, sign: float) -> float:
    zero = sign - sign  # of the same precision
    low, high = (sign if sign < zero else zero), (sign if sign > zero else zero)
    value = low if value < low else value
    return high if value > high else value
