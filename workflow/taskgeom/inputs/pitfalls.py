"""Warnings about data that can be measured, but may mislead."""

import logging

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from taskgeom.geometry.design import Design
from taskgeom.geometry.shuffling import Exchange, smallest_p
from taskgeom.inputs.tables import as_numbers, column
from taskgeom.spelling import listing

log = logging.getLogger(__name__)


def warn_of_leaks(
    matrix: NDArray[np.float64], table: pd.DataFrame, factors: list[str], source: str
) -> None:
    """Warn if a feature of (trials, features) is a copy of a label."""
    for name in factors:
        values = as_numbers(column(table, name, "labels")).to_numpy()
        if (matrix == values[:, None]).all(axis=0).any():
            log.warning("%s has a feature that is the label %s itself. Remove it.", source, name)


def warn_of_gaps(design: Design) -> None:
    """Warn of cells that are missing or rare."""
    for f, factor in enumerate(design.factors):
        if not (complete := design.complete(f)).all():
            log.warning(
                "%s is confounded: only %d of the %d combinations of the other factors have all "
                "its levels. Decoding uses those alone, but shattering may reflect the others.",
                *(factor.name, complete.sum(), len(complete)),
            )
    if gaps := design.gaps():
        group, cells = next(iter(gaps.items()))
        log.warning(
            "%s %s lacks %s. Groups with a gap: %s. Each is left out of the scores that it lacks "
            "a class for.",
            *(design.groups.name, group, listing(cells, 4), listing(gaps)),
        )
    counts = np.unique(design.cells(design.codes), return_counts=True)[1]
    if 3 * counts.min() < np.median(counts):
        log.warning(
            "The rarest cell has %d trials and the typical one %d. Decoders learn from equally "
            "many of each, so consider leaving the rare level out.",
            *(counts.min(), np.median(counts)),
        )


def warn_of_null(design: Design, exchanges: list[Exchange]) -> None:
    """Say which factors move in blocks, and which have too few orders for a small p."""
    for exchange in exchanges:
        for factor in (design.factors[f] for f in exchange.factors):
            if exchange.blocked:
                log.warning(
                    "%s comes in %d blocks, which the null keeps whole. If the rows are only "
                    "sorted, and not in order of time, set blocks to none.",
                    *(factor.name, exchange.units.max() + 1),
                )
            if (floor := smallest_p(factor.codes, exchange)) > 0.01:
                log.warning(
                    "%s has so few orders that its decoding cannot reach p < %.2g.",
                    factor.name,
                    floor,
                )
