"""One participant's patterns and labels, per mask and event, and the table of their measures."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from taskgeom.fmri.events import NO_VOLUME, event_volumes
from taskgeom.fmri.series import RoiSeries
from taskgeom.seeds import stream
from taskgeom.twostage.task import COINS, LIKELY


@dataclass(frozen=True)
class Sample:
    """The trials of one goal type, at one event, in one mask."""

    patterns: NDArray[np.floating]  # (trials, voxels)
    goal: NDArray[np.integer]  # 0-2, or -1 for any coin
    uncertainty: NDArray[np.integer]  # 0 low, 1 high
    session: NDArray[np.integer]
    rows: NDArray[np.integer]  # in the scan's table of trials


@dataclass(frozen=True)
class Scan:
    """A participant's BOLD with their trials. ``tr`` and ``lag`` are in seconds."""

    series: RoiSeries
    trials: pd.DataFrame
    tr: float
    lag: float

    @property
    def subject(self) -> str:
        return str(self.trials["subject"].iloc[0])

    @property
    def provenance(self) -> dict[str, str]:
        """The columns that say whether choices and BOLD are real or simulated."""
        bold = "simulated" if self.series.simulated else "real"
        return {"behaviour": self.trials["behaviour"].iloc[0], "bold": bold}

    @property
    def weights(self) -> dict[int, float]:
        """A session counts by its number of trials, as it does for the authors."""
        return dict(self.trials["session"].value_counts())


Row = dict[str, str | float]
# Of the trials under specific goals, and of those under the non-specific one.
Measure = Callable[[Sample, Sample, np.random.Generator], Iterable[Row]]


def label_codes(trials: pd.DataFrame) -> NDArray[np.integer]:
    """Return goal and uncertainty as a `Sample` has them: (2, trials)."""
    levels = {"goal": COINS, "uncertainty": LIKELY}
    return np.array([pd.Index(own).get_indexer(trials[name]) for name, own in levels.items()])


def tabulate(
    measure: Measure, scan: Scan, events: Iterable[str], rng: np.random.Generator
) -> pd.DataFrame:
    """Apply a measure to each mask at each event, and say in each row where it was taken."""
    trials = scan.trials
    volumes = event_volumes(trials, scan.series.lengths, scan.tr, scan.lag)
    goal, uncertainty = label_codes(trials)
    session = trials["session"].to_numpy()
    rows, seed = [], int(rng.integers(2**63))
    for name, bold in scan.series.rois.items():
        roi, hemisphere = name.rsplit("_", 1)
        for event in events:
            volume = volumes[event].to_numpy()
            specific, nonspecific = [
                Sample(bold[volume[kept]], goal[kept], uncertainty[kept], session[kept], kept)
                for kept in map(np.flatnonzero, (volume != NO_VOLUME) & [goal >= 0, goal < 0])
            ]
            place = {"roi": roi, "hemisphere": hemisphere, "voxels": bold.shape[1], "event": event}
            own = stream(seed, name, event)  # so that no ROI's result depends on the others
            rows += [{**place, **row} for row in measure(specific, nonspecific, own)]
    return pd.DataFrame(rows).assign(subject=scan.subject, **scan.provenance)


def shuffle_labels(trials: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """Deal goal and uncertainty anew, as pairs, to the trials of each session and goal type."""
    order = np.arange(len(trials))
    for rows in trials.groupby(["session", "goal_type"]).indices.values():
        order[rows] = rng.permutation(rows)
    return trials.assign(**{c: trials[c].to_numpy()[order] for c in ("goal", "uncertainty")})
