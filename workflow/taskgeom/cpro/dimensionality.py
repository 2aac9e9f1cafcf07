"""The participation ratio of one network's hidden states over time."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from taskgeom.cpro.states import (
    COLUMNS,
    TASK_FEATURES,
    States,
    analysed,
    design_of,
    over_time,
    subsets,
)
from taskgeom.cpro.sweeps import Analysis
from taskgeom.geometry.dataset import Patterns
from taskgeom.geometry.dimensionality import spectrum


def measure_dimensionality(
    states: States, trials: pd.DataFrame, analysis: Analysis, rng: np.random.Generator
) -> pd.DataFrame:
    """Return the ratio of each feature, on all, closure and integration trials."""
    return dimensionalities(states, trials, [analysis])[analysis]


def dimensionalities(
    states: States, trials: pd.DataFrame, analyses: Sequence[Analysis]
) -> dict[Analysis, pd.DataFrame]:
    """Take `measure_dimensionality` under several analyses, which share their spectra."""
    rows: dict[Analysis, list[tuple[str, str, str, float]]] = {
        analysis: [] for analysis in analyses
    }
    for contexts in {analysis.contexts_analysed for analysis in analyses}:
        alike = [analysis for analysis in rows if analysis.contexts_analysed == contexts]
        for feature, subset, timepoint, patterns in _matrices(*analysed(states, trials, alike[0])):
            centrings = {analysis.centres(feature) for analysis in alike}
            spectra = {centre: spectrum(patterns, centre) for centre in centrings}
            unseen = (feature, timepoint) == ("stimulus", "Rule")
            for analysis in alike:
                _, ratio = spectra[analysis.centres(feature)].dimensionality(analysis.square_ratio)
                left_out = unseen and analysis.stimulus_at_rule == "left_out"
                value = np.nan if left_out else float(ratio)
                rows[analysis].append((feature, subset, timepoint, value))
    return {analysis: pd.DataFrame(rows[analysis], columns=COLUMNS) for analysis in rows}


def _matrices(states: States, trials: pd.DataFrame) -> Iterator[tuple[str, str, str, Patterns]]:
    """Yield each feature, subset of trials and timepoint, with its rows (conditions, units)."""
    for subset, chosen in subsets(trials).items():
        for timepoint, data in over_time(states, design_of(trials[chosen]), chosen):
            yield "global", subset, timepoint, data.patterns
            for feature in TASK_FEATURES:
                yield feature, subset, timepoint, data.conditions(feature)
