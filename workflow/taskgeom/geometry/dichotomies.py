"""The ways to split the cells of a factorial design in two, and their types."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from taskgeom.errors import InputError
from taskgeom.geometry.dataset import Column, Design

MAX_DICHOTOMIES = 255  # those of nine cells

Sides = NDArray[np.int64]
INTERACTION = "interaction"  # names all of a code that `additive_code` leaves


class Dichotomies(NamedTuple):
    """Cells are numbered as by `numpy.ravel_multi_index`: the last factor changes fastest."""

    sides: Sides  # (dichotomies, cells), 0 or 1; -1 for a cell that does not occur
    types: list[str]  # a factor's name, "linear" or "nonlinear"


def additive_code(shape: Sequence[int]) -> NDArray[np.float64]:
    """Give each level of each factor an axis of its own: (cells, levels of all factors)."""
    cells = np.indices(shape).reshape(len(shape), -1)
    return np.hstack([np.eye(n)[level] for n, level in zip(shape, cells, strict=True)])


def list_dichotomies(
    levels: Mapping[str, int],
    occurs: NDArray[np.bool_] | None = None,
    rng: np.random.Generator | None = None,
) -> Dichotomies:
    """List a design's dichotomies, given each factor's number of levels and which cells occur.

    One that depends on a single factor takes its name. Any other is linear if a hyperplane makes
    it from the `additive_code`, and nonlinear if none does. Past MAX_DICHOTOMIES, ``rng`` samples.
    """
    shape = tuple(levels.values())
    occurs = np.ones(np.prod(shape), dtype=bool) if occurs is None else occurs
    cells = np.indices(shape).reshape(len(shape), -1)[:, occurs]
    points = additive_code(shape)[occurs]
    # The first cell stays on side 0, since swapping the sides gives the same split.
    if 2 ** (len(points) - 1) - 1 <= MAX_DICHOTOMIES:
        splits = [(0, *rest) for rest in product((0, 1), repeat=len(points) - 1)][1:]
    elif rng is None:
        raise ValueError(
            f"{len(points)} cells are over the limit of {MAX_DICHOTOMIES} dichotomies."
        )
    else:
        splits = list(islice(_sample(cells, points, rng), MAX_DICHOTOMIES))

    def kind(side: Sides) -> str:
        for name, level in zip(levels, cells, strict=True):
            if set(level[side == 0]).isdisjoint(level[side == 1]):
                return name
        return "linear" if _separable(points, side) else "nonlinear"

    sides = np.full((len(splits), len(occurs)), -1)
    sides[:, occurs] = splits
    return Dichotomies(sides, [kind(side) for side in sides[:, occurs]])


def unconfounded(dichotomies: Dichotomies, design: Design) -> Dichotomies:
    """Keep a factor's dichotomies to the contexts in which all its levels occur.

    In the others, the remaining factors would give its level away.
    """
    sides = dichotomies.sides.copy()
    for at, name in enumerate(design.sizes):
        in_context = np.delete(design.shape, at)
        complete = np.expand_dims(design.complete(name).reshape(in_context), at)
        lacking = ~np.broadcast_to(complete, design.shape).ravel()
        sides[np.ix_(np.equal(dichotomies.types, name), lacking)] = -1
    return dichotomies._replace(sides=sides)


def balanced_dichotomies(design: Design, derived: list[Column]) -> list[Column]:
    """Return each split of the cells into halves as a derived variable, like ``AABB (colour)``.

    The letters are the cells' sides, with levels in the order of their names and the last factor
    changing fastest. In brackets is the variable that it is, or else its type.
    """
    cells = np.unique(design.cells)
    if len(cells) % 2 or not 4 <= len(cells) <= 8:
        raise InputError(
            f"Balanced dichotomies need 4, 6 or 8 cells, and the design has {len(cells)}. Name the "
            "ones that you want as derived columns."
        )
    levels = np.unravel_index(cells, design.shape)
    names = [np.array(factor.levels)[at] for factor, at in zip(design.factors, levels, strict=True)]
    cells = cells[np.lexsort(names[::-1])]
    occurs, found = np.isin(np.arange(np.prod(design.shape)), cells), []
    for sides, kind in zip(*list_dichotomies(design.sizes, occurs), strict=True):
        if 2 * sides[cells].sum() != len(cells):
            continue
        codes = np.where(occurs, sides ^ sides[cells[0]], -1)  # the first cell is on side A
        letters = "".join("AB"[code] for code in codes[cells])
        # A variable makes this split if it has one level on each side.
        same = (
            variable.name
            for variable in derived
            if len({*zip(codes[cells], variable.codes[cells], strict=True)}) == 2
        )
        found.append(Column(f"{letters} ({next(same, kind)})", codes, ["A", "B"]))
    return sorted(found, key=lambda dichotomy: dichotomy.name)


def _sample(
    cells: Sides, points: NDArray[np.float64], rng: np.random.Generator
) -> Iterator[tuple[int, ...]]:
    """Draw in turn along each factor, by a hyperplane, and freely.

    Among many cells nearly all free draws are nonlinear, and would leave the other types empty.
    """
    seen = {(0,) * len(points)}
    while True:
        heights = points @ rng.standard_normal(points.shape[1])
        draws = [rng.integers(2, size=level.max() + 1)[level] for level in cells]
        draws += [heights > rng.choice(heights), rng.integers(2, size=len(points))]
        for side in draws:
            if (split := tuple((side != side[0]).astype(int).tolist())) not in seen:
                seen.add(split)
                yield split


def _separable(points: NDArray[np.float64], side: Sides) -> bool:
    """Is there a w with sign * (points @ w) >= 1? One-hot codes already span the bias."""
    from scipy.optimize import linprog  # slow to import, and seldom needed

    signed = (2 * side - 1)[:, None] * points
    no_cost = np.zeros(points.shape[1])
    return bool(linprog(no_cost, -signed, -np.ones(len(points)), bounds=(None, None)).success)
