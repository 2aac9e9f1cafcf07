"""Dimensionality from singular values."""

import numpy as np
from numpy.typing import NDArray

# Single-precision patterns that differ by less than this share of their size are the same pattern.
ROUNDING = 1e-6


def participation_ratio(
    patterns: NDArray[np.floating], centre: bool = True, square: bool = False
) -> float:
    """Return (sum s)^2 / sum s^2 over the singular values s of (conditions, features).

    With ``square``, s are their squares, as for a covariance matrix. Patterns that do not vary span
    nothing, and give 0 rather than the ratio of rounding noise.
    """
    matrix = patterns.astype(np.float64)
    size = np.linalg.norm(matrix)
    if centre:
        matrix -= matrix.mean(axis=0)
    if np.linalg.norm(matrix) <= ROUNDING * size:
        return 0.0
    # The smaller Gram matrix has the squared singular values, at a fraction of an SVD's cost.
    tall = matrix if len(matrix) >= matrix.shape[1] else matrix.T
    squares = np.linalg.eigvalsh(tall.T @ tall)
    squares = squares[squares > len(squares) * np.finfo(float).eps * squares[-1]]
    values = squares if square else np.sqrt(squares)
    return float(values.sum() ** 2 / (values**2).sum())
