"""One network's hidden states as the measures take them: a `Dataset` per timepoint."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from taskgeom.cpro.sweeps import Analysis
from taskgeom.cpro.task import FEATURES, RULES, SHOWN, TIMEPOINTS, feature_values
from taskgeom.geometry.dataset import Dataset, Design

States = NDArray[np.float32]  # (timepoints, trials, units)
KEYS = ["feature", "trials", "timepoint"]
COLUMNS = [*KEYS, "value"]
TASK_FEATURES = ("stimulus", "context", "response", "contingency")

# The four binary features of each stimulus, as factors.
SEEN = {stimulus: [f"{stimulus}_{feature}" for feature in FEATURES] for stimulus in SHOWN}


def diverged(states: States) -> bool:
    """Say whether the network's training diverged, which leaves NaN in its states."""
    return bool(np.isnan(states[-1]).any())


def analysed(
    states: States, trials: pd.DataFrame, analysis: Analysis
) -> tuple[States, pd.DataFrame]:
    """Keep the contexts that the analysis asks for."""
    if analysis.contexts_analysed == "all":
        return states, trials
    held_out = (trials["split"] == "test").to_numpy()
    return states[:, held_out], trials[held_out].reset_index(drop=True)


def subsets(trials: pd.DataFrame) -> dict[str, NDArray[np.bool_]]:
    """Mark all trials, those that the first stimulus settles, and the rest."""
    closure = trials["closure"].to_numpy()
    return {"all": np.ones_like(closure), "closure": closure, "integration": ~closure}


def design_of(trials: pd.DataFrame) -> Design:
    """Make a factor of all that a measure may ask about. They are not all crossed."""
    columns = {name: trials[name] for name in (*TASK_FEATURES, *RULES)}
    for stimulus, names in SEEN.items():
        columns |= dict(zip(names, feature_values(trials[stimulus].to_numpy()).T, strict=True))
    return Design.of(columns | {"hand": trials["motor"].str[0]})


def over_time(
    states: States,
    design: Design,
    chosen: NDArray[np.bool_] | slice = slice(None),
    timepoints: Sequence[str] = TIMEPOINTS,
) -> Iterator[tuple[str, Dataset]]:
    """Yield each timepoint with the chosen trials' states, all in one fold."""
    for timepoint in timepoints:
        patterns = np.asarray(states[TIMEPOINTS.index(timepoint), chosen], dtype=np.float64)
        yield timepoint, Dataset(patterns, design, np.zeros(len(patterns), dtype=np.int64))
