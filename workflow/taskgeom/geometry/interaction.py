"""Whether a code is more than the sum of its factors, judged across folds.

Within each fold, the cell means are freed of all that an additive model explains. What remains is
noise unless the factors interact. Noise is independent between folds, so the inner product of two
folds' remainders has the expectation 0 under any additive code, however strong.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import orth

from taskgeom.geometry.dataset import Dataset, Values, class_means
from taskgeom.geometry.dichotomies import additive_code


class Interaction(NamedTuple):
    """Both are (labellings,), and NaN where no two folds have a contrast in common."""

    share: Values  # of the variance between cell means: 0 if additive, at most about 1
    statistic: Values  # scaled so that its null is alike for all labellings


def interaction(data: Dataset) -> Interaction:
    """Measure how far the cell means are from any additive code.

    The additive model is always of the true labels, so another labelling tests the interaction
    alone.
    """
    patterns, design, cells, true_cells = (
        data.patterns,
        data.design,
        data.cells(),
        data.design.cells,
    )
    additive = additive_code(design.shape)
    main_effects = orth(additive)
    contrasts = np.eye(len(additive)) - main_effects @ main_effects.T
    members = [np.flatnonzero(data.folds == fold) for fold in np.unique(data.folds)]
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
    means = class_means(patterns, true_cells, len(additive))[np.unique(true_cells)]
    spread = ((means - means.mean(axis=0)) ** 2).sum()
    return Interaction(
        products / overlaps * np.trace(contrasts) / (spread or np.nan), products / np.sqrt(overlaps)
    )


class _CrossSum:
    """The sum of the inner products between different arrays, without keeping them."""

    def __init__(self) -> None:
        self.total: Values = np.zeros(())
        self.squares = 0.0

    def add(self, array: Values) -> None:
        self.total = self.total + array
        self.squares += float(np.vdot(array, array))

    def between(self) -> float:
        return float(np.vdot(self.total, self.total)) - self.squares
