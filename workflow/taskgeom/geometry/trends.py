"""Polynomial trends over the trials of each group."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, issparse

from taskgeom.geometry.dataset import Labels, Values, along_trials, less_first

MAX_DEGREE = 4
TRIALS_PER_DEGREE = 6  # a short group gets fewer trends, or they would take most of it away
SMALL = 50_000  # values of a matrix


class Trends(NamedTuple):
    """Orthonormal polynomials of degree 1 and up, each with a mean of 0 in its group."""

    basis: Any  # (MAX_DEGREE × groups, trials), degree by degree
    exists: NDArray[np.bool_]  # (MAX_DEGREE, groups)
    groups: Labels  # (trials,)

    @classmethod
    def of(cls, groups: Labels, times: Labels) -> Self:
        """Make the trends, given each trial's group and its time in any unit."""
        names, group = np.unique(groups, return_inverse=True)
        degrees = np.minimum(np.bincount(group) // TRIALS_PER_DEGREE, MAX_DEGREE)
        values = np.zeros((MAX_DEGREE, len(group)))
        for number in np.flatnonzero(degrees):
            trials = np.flatnonzero(group == number)
            scaled = (times[trials] - times[trials].mean()) / np.ptp(times[trials])
            polynomials, triangle = np.linalg.qr(np.vander(scaled, degrees[number] + 1, True))
            values[: degrees[number], trials] = (polynomials * np.sign(triangle.diagonal())).T[1:]
        degree, trial = np.nonzero(values)
        places = degree * len(names) + group[trial], trial
        basis = mostly_zeros(values[degree, trial], places, (MAX_DEGREE * len(names), len(group)))
        return cls(basis, np.arange(MAX_DEGREE)[:, None] < degrees, group)

    def project(self, values: Any) -> Values:
        """Return the coefficients of (trials, columns), as (MAX_DEGREE, groups, columns)."""
        return dense(self.basis @ values).reshape(*self.exists.shape, -1)

    def removed_from(self, patterns: Values, degree: int) -> Values:
        """Take the trends up to a degree out of (..., trials, features). Group means stay."""
        basis = self.basis[: degree * self.exists.shape[1]]
        slopes = along_trials(basis, less_first(patterns, self.groups))
        return np.asarray(patterns - along_trials(basis.T, slopes))


def mostly_zeros(values: Any, places: tuple[Labels, Labels], shape: tuple[int, int]) -> Any:
    """Return a matrix that is sparse if it is large. A small one is far quicker dense."""
    if shape[0] * shape[1] > SMALL:
        return csr_array((values, places), shape=shape)
    matrix = np.zeros(shape)
    matrix[places] = values
    return matrix


def dense(matrix: Any) -> Values:
    """Return a product of `mostly_zeros` as an array."""
    return np.asarray(matrix.toarray() if issparse(matrix) else matrix)
