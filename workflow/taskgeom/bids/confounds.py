"""fMRIPrep's confounds."""

import logging
from collections.abc import Sequence
from fnmatch import filter as matching
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from taskgeom.bids.runs import Run
from taskgeom.errors import InputError
from taskgeom.inputs.tables import numbers, read_user_table
from taskgeom.spelling import nearest

log = logging.getLogger(__name__)

DEFAULT = ("trans_?", "rot_?", "trans_?_derivative1", "rot_?_derivative1", "csf", "white_matter")
UNSTEADY = "non_steady_state_outlier*"


class Confounds(NamedTuple):
    """Volumes before the steady state keep their place in time, and enter no estimate."""

    steady: NDArray[np.bool_]  # (volumes,)
    regressors: NDArray[np.float64]  # (steady volumes, confounds), each with mean 0 and SD 1
    scrubbed: NDArray[np.bool_]  # (steady volumes,): a regressor of its own leaves nothing of it


def read_confounds(run: Run, volumes: int, asked: Sequence[str] | None) -> Confounds:
    """Take the columns that match ``asked``, which may hold * and ?, or else those of DEFAULT."""
    if run.confounds is None:
        if asked:
            raise InputError(f"{run.bold} has no desc-confounds table. Give the derivatives.")
        return Confounds(np.ones(volumes, bool), np.empty((volumes, 0)), np.zeros(volumes, bool))
    path, table = run.confounds, read_user_table(run.confounds)
    if len(table) != volumes:
        raise InputError(
            f"{path} has {len(table)} rows, and {run.bold.name} {volumes} volumes. If the image "
            "was trimmed, give fMRIPrep's own, since the onsets count from its first volume."
        )
    for pattern in asked or ():
        if matching(table.columns, pattern):
            continue
        if "*" not in pattern:
            raise InputError(
                f"{path} has no column {pattern}. The nearest is {nearest(pattern, table.columns)}."
            )
        log.warning("%s has no column like %s.", path.name, pattern)  # a run may have no outlier

    def columns(patterns: Sequence[str]) -> pd.DataFrame:
        names = [name for pattern in patterns for name in matching(table.columns, pattern)]
        return pd.DataFrame({name: numbers(table, name, path) for name in names}, table.index)

    steady = ~(columns([UNSTEADY]) > 0).any(axis=1).to_numpy()
    chosen = columns(DEFAULT if asked is None else asked)[steady]
    if asked is None and chosen.columns.empty:
        log.warning("The confounds table has none of the default columns. Name yours.")
    chosen = chosen.loc[:, chosen.std() > 0]
    # A derivative has no first value, and the mean is the one that explains nothing.
    regressors = ((chosen - chosen.mean()) / chosen.std()).fillna(0).to_numpy(float)
    marks = chosen.fillna(0).to_numpy(float) != 0
    return Confounds(steady, regressors, marks[:, marks.sum(axis=0) == 1].any(axis=1))
