"""Spike times and events, from NWB files, from Kilosort's and Phy's, or from memory."""

import re
import warnings
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from taskgeom.errors import InputError, listing
from taskgeom.io.arrays import load_patterns
from taskgeom.io.files import require_file
from taskgeom.io.tables import read_user_table

Seconds = NDArray[np.float64]
RAGGED = ("spike_times", "obs_intervals", "waveforms")  # columns of NWB's units that are no labels


class Spikes(NamedTuple):
    """The units of one recording."""

    trains: list[Seconds]
    units: pd.DataFrame  # a row for each, with its id in the column ``unit``
    source: str
    observed: list[Seconds] | None = None  # each unit's intervals (any, 2), if not all the time
    events: pd.DataFrame | None = None  # if the source has them


def load_spikes(source: Any, events: Any, clusters: Any, sample_rate: float | None) -> Spikes:
    """Read spike times in seconds. ``events`` may name a table of an NWB file."""
    if isinstance(source, str | PathLike):
        path = Path(source).expanduser()
        if path.suffix.lower() == ".nwb":
            return _of_nwb(path, events)
        if path.is_dir():
            return _of_folder(path, sample_rate)
    if isinstance(source, Mapping) and source.keys() >= {"spike_times", "spike_clusters"}:
        source, clusters = source["spike_times"], source["spike_clusters"]
    if clusters is not None:
        return _by_cluster(source, clusters, sample_rate or 1)
    if isinstance(source, str | PathLike) or not np.iterable(source):
        raise InputError(
            f"{source!s:.80} is no NWB file, no folder of Kilosort's, and no list or dict of spike "
            "times. For one array of all spikes, give their clusters too."
        )
    named = [*(source.items() if isinstance(source, Mapping | pd.Series) else enumerate(source))]
    trains = [_vector(train, f"The unit {name}") for name, train in named]
    if len(trains) == 2 and len(trains[0]) == len(trains[1]) and _are_clusters(trains[1]):
        return _by_cluster(trains[0], trains[1], sample_rate or 1)
    trains = [train / (sample_rate or 1) for train in trains]
    return Spikes(trains, pd.DataFrame({"unit": [name for name, _ in named]}), "source")


def _vector(given: Any, source: str) -> NDArray[Any]:
    if isinstance(given, str | PathLike):
        given = load_patterns(given).values
    values = np.asarray(given)
    if values.ndim == 0 or values.size != len(values) or values.dtype.kind not in "iuf":
        raise InputError(
            f"{source} is not a vector of numbers. Give an array of spike times for each unit, or "
            "one of all spikes with their clusters."
        )
    return values.ravel()


def _are_clusters(values: NDArray[Any]) -> bool:
    """No unit fires twice at one time, while a cluster's number comes again and again."""
    return values.dtype.kind in "iu" and 2 * len(np.unique(values)) <= len(values) > 0


def _by_cluster(times: Any, clusters: Any, sample_rate: float, source: str = "source") -> Spikes:
    times, clusters = _vector(times, "The spike times"), _vector(clusters, "The clusters")
    if len(times) != len(clusters):
        raise InputError(
            f"{source} has {len(times):,} spike times and {len(clusters):,} clusters. Give one "
            "cluster for each spike."
        )
    order = clusters.argsort(kind="stable")
    ids, starts = np.unique(clusters[order], return_index=True)
    trains = np.split(times[order] / sample_rate, starts[1:])
    return Spikes(trains[: len(ids)], pd.DataFrame({"unit": ids}), source)


def _of_folder(folder: Path, sample_rate: float | None) -> Spikes:
    """Kilosort counts time in samples. Each cluster_*.tsv, such as Phy's labels, adds columns."""
    if sample_rate is None:
        settings = folder / "params.py"  # which is read as text, and never run
        text = settings.read_text(errors="replace") if settings.is_file() else ""
        if not (found := re.search(r"(?m)^sample_rate\s*=\s*(\d+\.?\d*(e\d+)?)\s*$", text)):
            raise InputError(f"{settings} gives no sample_rate. Give it as an option, in Hz.")
        sample_rate = float(found[1])
    files = folder / "spike_times.npy", folder / "spike_clusters.npy"
    spikes = _by_cluster(*files, sample_rate, str(folder))
    units = spikes.units
    for file in sorted(folder.glob("cluster_*.tsv")):
        table = read_user_table(file, ["cluster_id"])
        if "cluster_id" in table:
            table = table.set_index(pd.to_numeric(table.pop("cluster_id"), errors="coerce"))
            new = table[~table.index.duplicated()].drop(columns=units.columns, errors="ignore")
            units = units.join(new, on="unit")
    return spikes._replace(units=units)


def _of_nwb(path: Path, events: Any) -> Spikes:
    try:
        from pynwb import NWBHDF5IO
    except ImportError:
        raise InputError("NWB files need pynwb. In a clone, run: pip install '.[nwb]'") from None
    require_file(path)
    try:
        # pynwb warns of every flaw in the file, also in its videos and all else that is not read.
        quiet = warnings.catch_warnings(action="ignore", category=UserWarning)
        with quiet, NWBHDF5IO(path, "r", load_namespaces=True) as file:
            return _read_nwb(file.read(), path, events)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # a damaged file can fail anywhere in a parser
        raise InputError(f"{path} is damaged or no NWB file ({error}). Fetch it again.") from None


def _read_nwb(nwb: Any, path: Path, events: Any) -> Spikes:
    if nwb.units is None or "spike_times" not in nwb.units.colnames:
        raise InputError(f"{path} has no units with spike times. Give a file of sorted spikes.")
    table, intervals = None, dict(nwb.intervals)
    if isinstance(events, str) and not Path(events).suffix:
        if events not in intervals:
            others = f"Its tables are {listing(intervals, 20)}." if intervals else "It has none."
            raise InputError(f"{path} has no table {events}. {others} Name one as events.")
        table = _plain_columns(intervals[events]).reset_index(drop=True)
    units = _plain_columns(nwb.units)
    if "electrodes" in nwb.units.colnames:  # a unit takes the location of its first electrode
        rows = [np.ravel(rows)[:1] for rows in _by_row(nwb.units["electrodes"])]
        places = _plain_columns(nwb.electrodes).drop(columns=units.columns, errors="ignore")
        places = places.reset_index(drop=True).reindex([row[0] if len(row) else -1 for row in rows])
        units = pd.concat([units, places.set_axis(units.index)], axis=1)
    observed = None
    if "obs_intervals" in nwb.units.colnames:
        observed = _by_row(nwb.units["obs_intervals"])
    units = units.drop(columns="unit", errors="ignore").rename_axis("unit").reset_index()
    return Spikes(_by_row(nwb.units["spike_times"]), units, str(path), observed, table)


def _by_row(column: Any) -> list[NDArray[Any]]:
    """Read a column at once, and cut it by its index if its rows have several values."""
    if not hasattr(column, "target"):
        return [*np.asarray(column.data[:])]
    return np.split(np.asarray(column.target.data[:]), np.asarray(column.data[:], np.int64)[:-1])


def _plain_columns(table: Any) -> pd.DataFrame:
    """Return the columns of one of NWB's tables that hold a number or a text in each row."""
    columns: dict[str, Any] = {}
    for name in table.colnames:
        column = table[name]
        if name in RAGGED or hasattr(column, "target") or hasattr(column, "table"):
            continue
        values = np.asarray(column.data[:]) if len(np.shape(column.data)) == 1 else np.array([None])
        if values.dtype.kind in "biuf":
            columns[name] = values
        elif all(isinstance(value, str | bytes) for value in values):
            columns[name] = [
                v.decode(errors="replace") if isinstance(v, bytes) else v for v in values
            ]
    return pd.DataFrame(columns, index=np.asarray(table.id.data[:]))
