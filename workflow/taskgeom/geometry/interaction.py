"""Whether a code is more than the sum of its factors, judged across groups.

Within each group, the cell means are freed of all that an additive model explains. What remains is
noise unless the factors interact. Noise is independent between groups, so the inner product of two
groups' remainders has the expectation 0 under any additive code, however strong.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import orth

from taskgeom.geometry.balance import Labels
from taskgeom.geometry.centroids import class_means
from taskgeom.geometry.design import Design
from taskgeom.geometry.dichotomies import additive_code


class Interaction(NamedTuple):
    """Both are (labellings,), and NaN where no two groups have a contrast in common."""

    share: NDArray[np.float64]  # of the variance between cell means: 0 if additive, at most about 1
    statistic: NDArray[np.float64]  # scaled so that its null is alike for all labellings


def interaction(patterns: NDArray[np.floating], design: Design, cells: Labels) -> Interaction:
    """Measure (trials, features) for each row of ``cells`` (labellings, trials).

    The additive model is always the design's own, so a shuffled row tests the interaction alone.
    """
    true_cells = design.cells(design.codes)
    additive = additive_code(design.shape)
    main_effects = orth(additive)
    contrasts = np.eye(len(additive)) - main_effects @ main_effects.T
    members = [np.flatnonzero(design.groups.codes == g) for g in range(len(design.groups.levels))]
    bases = [orth(additive[true_cells[rows]]) for rows in members]
    products, overlaps = np.zeros((2, len(cells)))
    for at, labelling in enumerate(cells):
        remainders, informations = _CrossSum(), _CrossSum()
        for rows, basis in zip(members, bases, strict=True):
            own = contrasts[labelling[rows]]
            own -= basis @ (basis.T @ own)
            remainders.add(own.T @ patterns[rows])
            informations.add(own.T @ own)
        products[at], overlaps[at] = remainders.between(), informations.between()
    overlaps[overlaps < 1e-6] = np.nan
    means = class_means(patterns, true_cells)
    spread = ((means - means.mean(axis=0)) ** 2).sum()
    return Interaction(
        products / overlaps * np.trace(contrasts) / (spread or np.nan), products / np.sqrt(overlaps)
    )


class _CrossSum:
    """The sum of the inner products between different arrays, without keeping them."""

    def __init__(self) -> None:
        self.total: NDArray[np.float64] = np.zeros(())
        self.squares = 0.0

    def add(self, array: NDArray[np.float64]) -> None:
        self.total = self.total + array
        self.squares += float(np.vdot(array, array))

    def between(self) -> float:
        return float(np.vdot(self.total, self.total)) - self.squares
