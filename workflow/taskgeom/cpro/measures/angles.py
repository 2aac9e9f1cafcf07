"""The smallest principal angle between the stimulus subspace and the context subspace."""

import numpy as np
import pandas as pd

from taskgeom.cpro.analysis import Analysis
from taskgeom.cpro.measures.common import COLUMNS, States, analysed, over_time
from taskgeom.geometry.centroids import class_means
from taskgeom.geometry.subspaces import principal_subspace, smallest_angle

VARIANCE = 0.9  # the share that a subspace explains


def measure(
    states: States, trials: pd.DataFrame, analysis: Analysis, rng: np.random.Generator
) -> pd.DataFrame:
    """Return the ``angle`` in degrees, and how many components each subspace has."""
    states, trials = analysed(states, trials, analysis)
    rows = []
    for timepoint, patterns in over_time(states):
        bases = []
        for feature in ("stimulus", "context"):
            means = class_means(patterns, trials[feature].to_numpy())
            bases.append(principal_subspace(means, VARIANCE, analysis.centre_angles))
            rows.append((f"{feature} components", "all", timepoint, float(bases[-1].shape[1])))
        rows.append(("angle", "all", timepoint, smallest_angle(*bases)))
    return pd.DataFrame(rows, columns=COLUMNS)
