"""ADMM, which brings the SVMs of `solver` close to their optima together."""

import numpy as np

from taskgeom.compiled import Array, kernel

# These settings change how long a fit takes, and not its result.
RELAXATION = 1.8
ITERATIONS = 10  # between checks
MAX_CHECKS = 100
HANDOVER = 5e-3  # the estimated gap at which SMO takes over
BLOCK = 128  # fits that iterate together and stay in the processor's cache
PILOT = 16  # fits that tune the penalty


def approach(values: Array, vectors: Array, y: Array, square: bool) -> Array:
    """Return coefficients (fits, trials) that are inside their boxes and close to optimal.

    ``values`` and ``vectors`` (trials, values) are the centred Gram matrix's positive eigenpairs.
    ``square`` allows a matrix of trials by trials where that is faster.
    """
    if not len(values):
        return np.zeros(y.shape)
    rho = _tune_penalty(values, vectors, y[:: max(1, len(y) // PILOT)].copy(), square)
    left, right = _projector(values, vectors, rho, square)
    state, active = np.zeros_like(y), np.arange(len(y))
    for _ in range(MAX_CHECKS):
        moves = [
            _iterate(state, y, active[start : start + BLOCK], left, right, rho)
            for start in range(0, len(active), BLOCK)
        ]
        active = active[np.concatenate(moves) * (rho + values.sum() / len(vectors)) > HANDOVER]
        if not len(active):
            break
    return _into_box(state, y).astype(np.float64)


def _into_box(state: Array, y: Array) -> Array:
    boxed: Array = np.clip(state, np.minimum(y, 0), np.maximum(y, 0))
    return boxed


def _tune_penalty(values: Array, vectors: Array, y: Array, square: bool) -> float:
    """Find the penalty rho at which the coefficients are twice their scaled multipliers.

    That balance was fastest from 10 to 700 voxels. A tenfold error in rho costs tenfold time.
    """
    rho, state = float(np.median(values)), np.zeros_like(y)
    for _ in range(5):
        _iterate(state, y, np.arange(len(y)), *_projector(values, vectors, rho, square), rho)
        boxed = _into_box(state, y)
        ratio = 2 * np.linalg.norm(state - boxed) / max(np.linalg.norm(boxed), 1e-30)
        factor = float(np.clip(ratio, 0.1, 10))
        rho, state = rho * factor, boxed + (state - boxed) / factor
        if 0.8 < factor < 1.25:
            break
    return rho


def _projector(values: Array, vectors: Array, rho: float, square: bool) -> tuple[Array, Array]:
    """Factor P, where I - P is rho * inverse(K + rho I) on the vectors that sum to zero.

    With few voxels, two thin factors cost less than P. Otherwise the first factor is empty.
    """
    trials = len(vectors)
    basis = np.full((trials, len(values) + 1), trials**-0.5, np.float32)
    basis[:, :-1] = vectors * np.sqrt(values / (values + rho))
    if 2 * basis.shape[1] < trials or not square:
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
