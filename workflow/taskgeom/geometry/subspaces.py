"""Subspaces that patterns span, and the angles between them."""

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import subspace_angles

from taskgeom.geometry.spectrum import ROUNDING


def principal_subspace(
    patterns: NDArray[np.float64], variance: float, centre: bool = True
) -> NDArray[np.float64]:
    """Return the fewest components that explain a share of (conditions, features).

    They are the columns of (features, components). Patterns that do not vary have none.
    """
    matrix = patterns - patterns.mean(axis=0) if centre else patterns
    if np.linalg.norm(matrix) <= ROUNDING * np.linalg.norm(patterns):
        return np.empty((patterns.shape[1], 0))
    _, singular, directions = np.linalg.svd(matrix, full_matrices=False)
    explained = np.cumsum(singular**2)
    return np.asarray(directions[: np.searchsorted(explained, variance * explained[-1]) + 1].T)


def smallest_angle(first: NDArray[np.float64], second: NDArray[np.float64]) -> float:
    """Return the smallest principal angle of two bases in degrees, or NaN if one is empty."""
    if not (first.size and second.size):
        return np.nan
    return float(np.degrees(subspace_angles(first, second).min()))
