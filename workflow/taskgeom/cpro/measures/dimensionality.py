"""Participation ratios of all states (``global``), and of their means by each task feature."""

import numpy as np
import pandas as pd

from taskgeom.cpro.analysis import Analysis
from taskgeom.cpro.measures.common import (
    COLUMNS,
    TASK_FEATURES,
    States,
    analysed,
    over_time,
    subsets,
)
from taskgeom.geometry.centroids import class_means
from taskgeom.geometry.spectrum import participation_ratio


def measure(
    states: States, trials: pd.DataFrame, analysis: Analysis, rng: np.random.Generator
) -> pd.DataFrame:
    """Return the ratio of each feature, on all, closure and integration trials."""
    states, trials = analysed(states, trials, analysis)
    rows = []
    for subset, chosen in subsets(trials).items():
        for timepoint, patterns in over_time(states, chosen):
            matrices = {"global": patterns} | {
                feature: class_means(patterns, trials[feature].to_numpy()[chosen])
                for feature in TASK_FEATURES
            }
            for feature, matrix in matrices.items():
                # The contingency has its own setting: two centred rows always have a ratio of 1.
                two_rows = feature == "contingency"
                centre = analysis.centre_contingency if two_rows else analysis.centre_ratio
                ratio = participation_ratio(matrix, centre, analysis.square_ratio)
                unseen = (feature, timepoint) == ("stimulus", "Rule")
                left_out = unseen and analysis.stimulus_at_rule == "left_out"
                rows.append((feature, subset, timepoint, np.nan if left_out else ratio))
    return pd.DataFrame(rows, columns=COLUMNS)
