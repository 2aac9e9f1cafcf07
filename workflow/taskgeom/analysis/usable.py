"""Which of a user's trials, features and times have values to measure."""

import logging
from collections.abc import Iterator
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from taskgeom.errors import listing
from taskgeom.geometry.stored import READ

log = logging.getLogger(__name__)

# If a feature lacks more than this share of the trials, we blame it and not the trials.
FEW_GAPS = 0.1

Mask = NDArray[np.bool_]
Places = NDArray[np.integer]
Reasons = NDArray[np.object_]  # texts, of which an empty one means that the feature is kept


def times_with_gaps(values: NDArray[Any], chosen: Mask, times: Places) -> Mask:
    """Mark the times at which a chosen trial has no value, although it has some at another."""
    gaps = np.zeros(len(times), dtype=bool)
    for _, block in _by_trials(values, chosen, times) if values.dtype.kind == "f" else []:
        present = np.isfinite(block).any(axis=1)
        gaps |= ~present[present.any(axis=1)].all(axis=0)
    return gaps


def usable(
    values: NDArray[Any], chosen: Mask, times: Places | None, source: str
) -> tuple[Mask, Reasons]:
    """Mark the chosen trials that have any value, and say why each feature is of no use, if so.

    ``values`` is (trials, features), or has a last axis of which the ``times`` count.
    """
    kept, first = chosen.copy(), None
    gaps, varies = np.zeros(values.shape[1], dtype=int), np.zeros(values.shape[1], dtype=bool)
    for rows, block in _by_trials(values, chosen, times):
        if not (finite := np.isfinite(block)).all():
            kept[rows] = finite.any(axis=(1, 2))
            block = block[kept[rows]]
            gaps += (~finite[kept[rows]].all(axis=2)).sum(axis=0)
        if len(block):
            first = block[:1].copy() if first is None else first
            varies |= (block != first).any(axis=0).any(axis=1)
    if empty := chosen.sum() - kept.sum():
        log.warning("%s: dropped %d trials without any finite value.", source, empty)
    if (nearly_whole := (gaps > 0) & (gaps <= FEW_GAPS * kept.sum())).any():
        trials = [
            rows[~np.isfinite(block[:, nearly_whole]).all(axis=(1, 2))]
            for rows, block in _by_trials(values, kept, times)
        ]
        log.warning(
            "%s: %d features are lost to missing values in the trials %s, counted from 1. To keep "
            "them, leave those trials out or fill the gaps.",
            *(source, nearly_whole.sum(), listing(np.concatenate(trials) + 1)),
        )
    return kept, np.select([gaps > 0, ~varies], ["missing values", "constant"], "").astype(object)


def _by_trials(
    values: NDArray[Any], chosen: Mask, times: Places | None
) -> Iterator[tuple[Places, NDArray[Any]]]:
    """Yield a few of the chosen trials at a time, and their (trials, features, times)."""
    rows, size = np.flatnonzero(chosen), max(1, READ // prod(values.shape[1:]))
    whole = times is None or np.array_equal(times, np.arange(values.shape[2]))
    for start in range(0, len(rows), size):
        block = np.atleast_3d(values[rows[start : start + size]])
        yield rows[start : start + size], block if whole else block[..., times]
