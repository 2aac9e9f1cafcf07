"""From spike times to counts around events."""

import logging
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from taskgeom.analysis.arguments import is_number, name_of, selection_of
from taskgeom.analysis.limits import MAX_TIMES
from taskgeom.compiled import Array, kernel
from taskgeom.errors import InputError, listing
from taskgeom.io.arrays import MAX_LOADED
from taskgeom.io.labels import joined, load_labels, select_trials
from taskgeom.io.spikes import Spikes, load_spikes
from taskgeom.io.tables import find_column, numbers, read_user_table

log = logging.getLogger(__name__)

TICKS = 1e9  # per second. In whole ticks, a spike on a bin's edge does not depend on rounding.
LATEST = 4e9  # seconds, which is as far as ticks reach
# If the spikes and the events span times that differ by this ratio, their units differ.
OTHER_UNIT = 100
SLOWEST = 0.2  # Hz. If no unit fires faster, the spike times are not in seconds.
DAY = 86_400


def bin_spikes(
    source: Any,
    window: Sequence[float],
    width: float | None = None,
    step: float | None = None,
    events: Any = "trials",
    align: str = "start_time",
    *,
    units: Mapping[str, Any] | None = None,
    clusters: Any = None,
    sample_rate: float | None = None,
) -> tuple[Any, Any, Array]:
    """Count each unit's spikes in bins around some events. All times are in seconds.

    A bin includes its start and not its end. One that is not wholly within a unit's
    ``obs_intervals`` is NaN, and so is every bin of an event without a time.

    Args:
        source: An NWB file, a folder of Kilosort's or Phy's, or a list, dict or Series with each
            unit's spike times. A list of files or folders gives lists of counts and labels, which
            `measure_geometry` takes as a pseudo-population.
        window: The start and the end, counted from each event.
        width: The width of a bin. By default there is one bin.
        step: The time from one bin to the next, by default the width. With less, bins overlap.
        events: The name of one of an NWB file's tables, or a DataFrame, a dict or a file with a row
            per event. For several sources, also a list of as many.
        align: The column with the events' times.
        units: Keep only the units with these values, as in ``{"location": ["CA1"]}``.
        clusters: Each spike's unit, if ``source`` is one array of all spikes.
        sample_rate: In Hz, if the spike times are in samples. A folder's params.py gives it.

    Returns:
        The counts (trials, units, times), the events' table as their labels, and the middle of each
        bin. ``pandas.DataFrame(labels.attrs["units"])`` has each unit's id and columns.

    Raises:
        InputError: With the cause and the fix, as for times that are plainly not in seconds.

    Example:
        >>> from taskgeom import bin_spikes
        >>> trials = {"start_time": [1.0, 3.0], "side": ["left", "right"]}
        >>> counts, labels, times = bin_spikes([[1.0, 1.2, 3.5]], (0, 1), 0.5, events=trials)
        >>> counts[:, 0].tolist(), times.tolist()
        ([[2, 0], [0, 1]], [0.25, 0.75])
    """
    starts, length = _bins(window, width, step)
    if not (sample_rate is None or (is_number(sample_rate) and sample_rate > 0)):
        raise InputError(f"sample_rate must be a number of Hz above 0, not {sample_rate!r}.")
    several = isinstance(source, list | tuple) and len(source) > 0
    several = several and all(isinstance(item, str | PathLike) for item in source)
    sources = source if several else [source]
    tables = events if several and isinstance(events, list | tuple) else [events] * len(sources)
    if len(tables) != len(sources):
        raise InputError(f"There are {len(sources)} sources. Give one table of events for each.")
    counts, labels = [], []
    for one, table in zip(sources, tables, strict=True):
        spikes = _chosen(
            load_spikes(one, table, clusters, sample_rate), selection_of(units, "units")
        )
        if not spikes.trains:
            log.warning("%s has no such unit, and is left out.", spikes.source)
            continue
        table, onsets = _events(spikes, table, name_of("align", align))
        _require_seconds(spikes, onsets, (starts[-1] + length - starts[0]) / TICKS)
        counts.append(_counts(spikes, onsets, starts, length))
        table.attrs["units"] = spikes.units.to_dict("list")
        labels.append(table)
    if not counts:
        raise InputError("There is no unit to count. Check the source, and any choice of units.")
    times = (starts + length / 2) / TICKS
    return (counts, labels, times) if several else (counts[0], labels[0], times)


def _bins(window: Any, width: Any, step: Any) -> tuple[Array, int]:
    """Return the bins' starts and their length, in ticks."""
    ends = [*window] if np.iterable(window) else []
    if not (len(ends) == 2 and all(map(is_number, ends)) and -LATEST < ends[0] < ends[1] < LATEST):
        raise InputError(f"window must be a start and a later end in seconds, not {window!r:.60}.")
    for name, value in (("width", width), ("step", step)):
        if not (value is None or (is_number(value) and 1e-6 <= value < LATEST)):
            raise InputError(f"{name} must be seconds above 0, not {value!r}.")
    first, last = (round(end * TICKS) for end in ends)
    length = last - first if width is None else round(width * TICKS)
    stride = length if step is None else round(step * TICKS)
    # A width such as 1/30 s is no whole number of ticks.
    count = int(np.floor((last - first - length) / stride + 1e-4)) + 1
    if not 1 <= count <= MAX_TIMES:
        raise InputError(
            f"The window holds {max(count, 0):,} bins of {length / TICKS:g} s, and needs from 1 to "
            f"{MAX_TIMES:,}. Give the window, the width and the step in seconds."
        )
    return first + stride * np.arange(count), length


def _chosen(spikes: Spikes, where: Mapping[str, Sequence[Any]]) -> Spikes:
    if not where:
        return spikes
    source = f"The units of {spikes.source}"
    _require_columns(spikes.units, [*where], source)
    texts = joined([load_labels(spikes.units, [*where], source)])
    kept = np.flatnonzero(select_trials(texts, [], where, source))
    return spikes._replace(
        trains=[spikes.trains[at] for at in kept],
        units=spikes.units.iloc[kept],
        observed=spikes.observed and [spikes.observed[at] for at in kept],
    )


def _require_columns(table: pd.DataFrame, names: list[str], source: str) -> None:
    if absent := [name for name in names if find_column(table, name) is None]:
        raise InputError(
            f"{source}: there is no column {absent[0]}. Choose among {listing(table, 30)}."
        )


def _events(spikes: Spikes, given: Any, align: str) -> tuple[pd.DataFrame, Array]:
    """Return the events' table and their times."""
    source = f"{spikes.source}, table {given}" if spikes.events is not None else "events"
    if spikes.events is not None:
        table = spikes.events
    elif isinstance(given, str | PathLike) and Path(given).suffix:
        source = str(given)
        table = read_user_table(Path(given).expanduser(), [align])
    elif isinstance(given, pd.DataFrame | Mapping):
        try:
            table = pd.DataFrame(given).copy()
        except ValueError:
            raise InputError("events: give each column as a list with a value per event.") from None
    else:
        raise InputError(
            f"Only an NWB file has its own events. Give a table with a row per event and a column "
            f"{align}."
        )
    table = table.rename(columns=str)
    _require_columns(table, [align], source)
    onsets = table[find_column(table, align)]
    if onsets.dtype.kind not in "iuf":
        onsets = numbers(table.astype("str"), align, source)
    onsets = onsets.to_numpy(np.float64, na_value=np.nan)
    if not (known := np.isfinite(onsets)).any():
        raise InputError(f"{source}: no event has a time in {align}. Align on another column.")
    if not known.all():
        log.warning(
            "%s: %d events have no %s, so their counts are NaN.", source, (~known).sum(), align
        )
    return table.reset_index(drop=True), onsets


def _require_seconds(spikes: Spikes, onsets: Array, window: float) -> None:
    trains, onsets = [train for train in spikes.trains if len(train)], onsets[np.isfinite(onsets)]
    if not trains or not all(np.isfinite(train).all() for train in trains):
        raise InputError(f"{spikes.source} has no spike, or one without a time. Check it.")
    first, last = min(map(np.min, trains)), max(map(np.max, trains))
    outside = np.mean((onsets < first - window - 1) | (onsets > last + window + 1)) > 0.5
    sparse = max(map(len, trains)) < SLOWEST * (last - first)
    longer = sparse and last - first > OTHER_UNIT * (np.ptp(onsets) + window) / 2
    # If both are in milliseconds, they seem to last for days, with the windows far apart.
    gap = np.median(np.diff(np.sort(onsets))) if len(onsets) > 1 else 0
    longer |= sparse and last - first > DAY and gap > OTHER_UNIT * window
    if (outside and not sparse) or longer or max(abs(first), abs(last), *abs(onsets)) > LATEST:
        raise InputError(
            f"The spikes of {spikes.source} run from {first:g} to {last:g}, and the events from "
            f"{onsets.min():g} to {onsets.max():g}. Give both in seconds on one clock, or for "
            "spikes in samples, give their sample_rate."
        )
    if window > max(60, np.ptp(onsets) / 10) and len(onsets) > 20:
        raise InputError(f"The window of {window:g} s spans many events. Give it in seconds.")


def _counts(spikes: Spikes, onsets: Array, starts: Array, length: int) -> Array:
    shape, known = (len(onsets), len(spikes.trains), len(starts)), np.isfinite(onsets)
    if np.prod(shape) > MAX_LOADED:
        raise InputError(
            f"The counts would be {shape}, and the limit is {MAX_LOADED:,}. Take fewer."
        )
    ticks = _in_ticks(np.where(known, onsets, 0))
    missing = [
        _unobserved(spans, ticks[:, None] + starts, length) for spans in spikes.observed or []
    ]
    outside = sum(unit[known].sum() for unit in missing)
    if outside:
        log.warning(
            "%s: %d of the %d counts are NaN, since their bins lie outside the unit's "
            "obs_intervals. Does the window reach past the trials?",
            spikes.source,
            outside,
            np.prod(shape),
        )
    gaps = outside or not known.all()
    counts = np.empty(shape, np.float32 if gaps else np.int32)
    for unit, train in enumerate(spikes.trains):
        counts[:, unit] = _count(np.sort(_in_ticks(train), kind="stable"), ticks, starts, length)
    if gaps:
        counts[~known] = np.nan
        for unit, unobserved in enumerate(missing):
            counts[:, unit][unobserved] = np.nan
    return counts


def _in_ticks(seconds: Array) -> Array:
    return np.asarray(np.rint(np.asarray(seconds, np.float64) * TICKS).astype(np.int64))


def _unobserved(intervals: Array, starts: Array, length: int) -> Array:
    """Mark the bins that no stretch of observation holds. Intervals that touch make one stretch."""
    if not len(intervals):
        return np.ones(starts.shape, dtype=bool)
    opens, closes = _in_ticks(intervals[intervals[:, 0].argsort()]).T
    closes, slack = (
        np.maximum.accumulate(closes),
        10,
    )  # ticks, for the rounding of a file's own sums
    first = np.append(True, opens[1:] > closes[:-1] + slack)
    opens, closes = opens[first] - slack, closes[np.roll(first, -1)] + slack
    stretch = np.searchsorted(opens, starts, "right") - 1
    return np.asarray((stretch < 0) | (starts + length > closes[stretch]))


@kernel
def _count(spikes: Array, onsets: Array, starts: Array, length: int) -> Array:
    """Count sorted spikes (events, bins), in one pass over each event's."""
    counts = np.empty((len(onsets), len(starts)), np.int32)
    for event, onset in enumerate(onsets):
        first = last = np.searchsorted(spikes, onset + starts[0])
        for at, start in enumerate(starts):
            while first < len(spikes) and spikes[first] < onset + start:
                first += 1
            while last < len(spikes) and spikes[last] < onset + start + length:
                last += 1
            counts[event, at] = last - first
    return counts
