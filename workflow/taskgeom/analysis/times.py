"""The time axis of one recording, or the times that several sessions share."""

import logging
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from taskgeom.analysis.usable import Places, times_with_gaps
from taskgeom.errors import InputError, listing
from taskgeom.io.adapters import Array
from taskgeom.io.matching import matched

log = logging.getLogger(__name__)

MAX_CROSSED = 500  # times
# If at most this share of the features lack a value at some time, they are dropped in place of that
# time.
FEW_SESSIONS = 0.1

Times = NDArray[Any]


def over_common_times(
    arrays: Sequence[Array], chosen: Sequence[NDArray[np.bool_]], given: Any, cross_time: bool
) -> tuple[Sequence[Places | None], Times | None]:
    """Return each array's bins at the times that all their ``chosen`` trials have, and those times.

    ``given`` are a user's times, which take the place of the arrays' own.
    """
    bins, times = _joined(arrays)
    shape = (*arrays[0].values.shape[:2], len(bins[0]))[: arrays[0].values.ndim]
    if cross_time and (len(shape) != 3 or shape[2] > MAX_CROSSED):
        raise InputError(
            f"cross_time needs trials × features × times, with up to {MAX_CROSSED} times."
        )
    times = times if given is None else np.asarray(given)
    if times is None and len(shape) == 2:
        return [None] * len(arrays), None
    times = np.arange(shape[2]) if times is None else times
    if times.shape != shape[2:] or len(shape) != 3:
        raise InputError(
            f"There are {times.size} times, and {arrays[0].source} has the shape {shape}. Give "
            "trials × features × times, and one time for each bin."
        )
    if pd.Series(times).duplicated().any() or pd.isna(times).any():
        raise InputError("A time repeats or is missing. Give each bin its own.")

    values = [array.values for array in arrays]
    gaps = np.mean([*map(times_with_gaps, values, chosen, bins)], axis=0) > FEW_SESSIONS
    if gaps.all():
        raise InputError(
            f"At every time, some trial of {arrays[0].source} is missing (NaN). Leave the short "
            "trials out, or align them."
        )
    if not gaps.any():
        return bins, times
    log.warning(
        "Dropped the times %s, at which some trials are missing (NaN), as when a window reaches "
        "past a trial's end. To keep a time that only a few trials lack, leave those trials out.",
        listing(times[gaps], 30),
    )
    return [places[~gaps] for places in bins], times[~gaps]


def _joined(arrays: Sequence[Array]) -> tuple[Sequence[Places], Times | None]:
    """Join sessions by their own times, or if none has any, bin by bin."""
    first = arrays[0]
    for array in arrays:
        untimed, as_long = array.times is None, array.values.shape[2:] == first.values.shape[2:]
        if untimed != (first.times is None) or (untimed and not as_long):
            raise InputError(
                f"{array.source} has the shape {array.values.shape} and the first "
                f"{first.values.shape}, or only one of them has times. Give all sessions the same "
                "times."
            )
    if first.times is None or all(np.array_equal(array.times, first.times) for array in arrays):
        every_bin = [np.arange(np.atleast_3d(first.values).shape[2])] * len(arrays)
        return every_bin, None if first.times is None else np.asarray(first.times)
    every = matched(pd.Series(np.concatenate([array.times for array in arrays])), "The times")
    ends = np.cumsum([len(array.times) for array in arrays])[:-1]
    own = [*map(pd.Index, np.split(every.to_numpy(), ends))]
    shared = own[0][np.all([own[0].isin(times) for times in own], axis=0)]
    if not (len(shared) and all(times.is_unique for times in own)):
        raise InputError("The sessions have no time in common, or one repeats. Bin them alike.")
    if len(shared) < every.nunique():
        log.warning("The sessions' times differ. Kept the %d that all of them have.", len(shared))
    return [times.get_indexer(shared) for times in own], shared.to_numpy()
