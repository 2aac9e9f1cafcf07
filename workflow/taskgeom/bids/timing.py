"""When a run's volumes were taken, and when its events happened."""

import json
import logging
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from nibabel import Nifti1Header
from numpy.typing import NDArray

from taskgeom.bids.runs import Run
from taskgeom.errors import InputError
from taskgeom.inputs.tables import find_column, numbers, read_user_table
from taskgeom.inputs.text import read_text

log = logging.getLogger(__name__)

SECONDS = {"sec": 1.0, "msec": 1e-3, "usec": 1e-6, "unknown": 1.0}
TR_RANGE = (0.02, 30.0)  # seconds


class Clock(NamedTuple):
    """Volume i, from 0, is at ``start + i * tr`` seconds on the clock of the events."""

    start: float
    tr: float
    volumes: int

    @property
    def times(self) -> NDArray[np.float64]:
        return self.start + self.tr * np.arange(self.volumes, dtype=np.float64)

    def position(self, seconds: Any) -> NDArray[np.float64]:
        """Turn times into volumes, rounded so that one on a volume is exactly on it."""
        return np.round((np.asarray(seconds, dtype=np.float64) - self.start) / self.tr, 6)


def read_clock(run: Run, header: Nifti1Header) -> Clock:
    """Take the TR from the sidecars, or else from the image's header in its own unit."""
    fields = {k: (v, path) for path in run.sidecars for k, v in _read_sidecar(path).items()}
    in_header = float(f"{header.get_zooms()[3]:.7g}") * SECONDS.get(header.get_xyzt_units()[1], 0)
    if "RepetitionTime" in fields:
        tr, source = (
            _number("RepetitionTime", *fields["RepetitionTime"]),
            fields["RepetitionTime"][1],
        )
        if abs(tr - in_header) > 1e-3:
            log.warning(
                "The header's TR is %g s and the sidecar's %g s. The sidecar wins.", in_header, tr
            )
    elif "VolumeTiming" in fields:
        raise InputError(
            f"{fields['VolumeTiming'][1]} has VolumeTiming, and taskgeom needs evenly spaced "
            "volumes. Estimate the patterns elsewhere, and give them to taskgeom geometry."
        )
    else:
        tr, source = in_header, run.bold
        log.warning("No sidecar has RepetitionTime, so the TR is the header's: %g s.", tr)
    if not TR_RANGE[0] <= tr <= TR_RANGE[1]:
        raise InputError(f"{source} gives a TR of {tr:g} s. Set RepetitionTime, in seconds.")
    start = _number("StartTime", *fields["StartTime"]) if "StartTime" in fields else 0.0
    return Clock(start, tr, int(header.get_data_shape()[3]))


def _read_sidecar(path: Path) -> dict[str, Any]:
    try:
        fields = json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise InputError(f"{path} is not valid JSON ({error}). Correct it.") from None
    if not isinstance(fields, dict):
        raise InputError(f"{path} holds no keys and values. Correct it.")
    return fields


def _number(key: str, value: Any, source: Path) -> float:
    try:
        if np.isfinite(number := float(value)):
            return number
    except (TypeError, ValueError):
        pass
    raise InputError(f"{source}: {key} is {value!r}. Give a number of seconds.")


def fill_durations(events: pd.DataFrame, path: Path) -> pd.DataFrame:
    """Give an event without a duration the median. As an instant, its estimate would be huge."""
    known = events["duration"].dropna()
    if 0 < len(known) < len(events):
        missing = len(events) - len(known)
        log.warning("%s: %d events without a duration get the median.", path.name, missing)
    return events.fillna({"duration": known.median() if len(known) else 0.0})


def read_events(path: Path) -> pd.DataFrame:
    """Return the events in order. Onsets and durations are seconds, and the rest stays text."""
    table = read_user_table(path, ["onset", "duration"])
    if len(twice := table.columns[table.columns.duplicated()]):
        raise InputError(f"{path} has two columns named {twice[0]}. Rename one.")
    times = {"onset": numbers(table, "onset", path), "duration": np.nan}
    if find_column(table, "duration"):
        times["duration"] = numbers(table, "duration", path)
    events = table.rename(columns={find_column(table, name): name for name in times}).assign(
        **times
    )
    if (negative := events["duration"] < 0).any():
        raise InputError(f"{path}, line {negative.idxmax()}: the duration is negative. Correct it.")
    if (missing := events["onset"].isna()).any():
        log.warning("%s: dropped %d events without an onset.", path.name, missing.sum())
    return events[~missing].sort_values("onset", kind="stable")
