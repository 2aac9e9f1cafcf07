"""The trials that the measures look at."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from taskgeom.cpro.analysis import Analysis
from taskgeom.cpro.task import TIMEPOINTS

States = NDArray[np.float32]
KEYS = ["feature", "trials", "timepoint"]
COLUMNS = [*KEYS, "value"]
TASK_FEATURES = ("stimulus", "context", "response", "contingency")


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


def over_time(
    states: States, chosen: NDArray[np.bool_] | slice = slice(None)
) -> Iterator[tuple[str, NDArray[np.float64]]]:
    """Yield each timepoint with the chosen trials' patterns, (trials, units)."""
    for timepoint, state in zip(TIMEPOINTS, states, strict=True):
        yield timepoint, state[chosen].astype(np.float64)
