"""Every way to split the cells of a factorial design in two, and its type."""

from collections.abc import Mapping
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linprog

MAX_CELLS = 12  # 2,047 dichotomies


class Dichotomies(NamedTuple):
    """Cells are numbered as by `numpy.ravel_multi_index`: the last factor changes fastest."""

    sides: NDArray[np.int64]  # (dichotomies, cells), 0 or 1
    types: list[str]  # a factor's name, "linear" or "nonlinear"


def list_dichotomies(levels: Mapping[str, int]) -> Dichotomies:
    """List the dichotomies of a design, given each factor's number of levels.

    One that depends on a single factor takes its name. Any other is linear if a hyperplane makes
    it when the factors add up, each level on an axis of its own, and nonlinear if none does.
    """
    cells = np.array(list(product(*map(range, levels.values()))))
    if len(cells) > MAX_CELLS:
        raise ValueError(f"The design has {len(cells)} cells, and the limit is {MAX_CELLS}.")
    additive = np.hstack([np.eye(n)[cells[:, f]] for f, n in enumerate(levels.values())])
    # The first cell stays on side 0, since swapping the sides gives the same split.
    sides = np.array([(0, *rest) for rest in product((0, 1), repeat=len(cells) - 1)][1:])

    def kind(side: NDArray[np.int64]) -> str:
        for name, level in zip(levels, cells.T, strict=True):
            if set(level[side == 0]).isdisjoint(level[side == 1]):
                return name
        return "linear" if _separable(additive, side) else "nonlinear"

    return Dichotomies(sides, [kind(side) for side in sides])


def _separable(points: NDArray[np.float64], side: NDArray[np.int64]) -> bool:
    """Is there a w with sign * (points @ w) >= 1? One-hot codes already span the bias."""
    signed = (2 * side - 1)[:, None] * points
    no_cost = np.zeros(points.shape[1])
    return bool(linprog(no_cost, -signed, -np.ones(len(points)), bounds=(None, None)).success)
