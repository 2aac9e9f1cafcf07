"""A factorial design: each trial's level of each factor, and its group."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from taskgeom.geometry.balance import Labels


class Column(NamedTuple):
    """A label per trial: ``codes`` (trials,) index ``levels``."""

    name: str
    codes: Labels
    levels: list[str]


@dataclass(frozen=True)
class Design:
    """Trials are in order of time within a group. ``blocks`` (trials,) are given or not."""

    factors: list[Column]
    groups: Column
    blocks: Labels | None = None

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(len(factor.levels) for factor in self.factors)

    @property
    def codes(self) -> Labels:
        """(factors, trials)."""
        return np.array([factor.codes for factor in self.factors])

    def cells(self, codes: Labels, without: int | None = None) -> Labels:
        """Number the combinations of levels in (factors, ...), of all factors or all but one."""
        kept = [f for f in range(len(self.factors)) if f != without]
        return np.asarray(np.ravel_multi_index(tuple(codes[kept]), [self.shape[f] for f in kept]))

    def complete(self, factor: int) -> NDArray[np.bool_]:
        """Say which combinations of the other factors have every level of one.

        In the rest, the others give its level away.
        """
        occurs = np.zeros(self.shape, dtype=bool)
        occurs[tuple(self.codes)] = True
        return np.ravel(occurs.all(axis=factor))

    def gaps(self) -> dict[str, list[str]]:
        """Name the cells that each group lacks, for those that lack any."""
        cells = self.cells(self.codes)
        gaps: dict[str, list[str]] = {}
        for code, group in enumerate(self.groups.levels):
            absent = np.setdiff1d(np.arange(np.prod(self.shape)), cells[self.groups.codes == code])
            for cell in np.transpose(np.unravel_index(absent, self.shape)):
                levels = (f.levels[level] for f, level in zip(self.factors, cell, strict=True))
                gaps.setdefault(group, []).append(" × ".join(levels))
        return gaps
