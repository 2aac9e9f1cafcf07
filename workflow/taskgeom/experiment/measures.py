"""The geometry of one network's hidden states over time, by study 1's measures."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from math import prod

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from taskgeom.experiment.contexts import context_factors, holds_out_contexts
from taskgeom.experiment.trials import Trials
from taskgeom.geometry.centroids import NearestCentroid
from taskgeom.geometry.dataset import Dataset, Design, Labels
from taskgeom.geometry.decoding import accuracy, ccgp
from taskgeom.geometry.dimensionality import spectrum
from taskgeom.geometry.folds import alternating_folds
from taskgeom.geometry.parallelism import parallelism

COLUMNS = ["epoch", "timepoint", "measure", "feature", "value", "chance"]
FOLDS = 5
MAX_CELLS = 256  # for CCGP and parallelism, which take every pair of a level and a context
CLASSIFIER = NearestCentroid()

Row = tuple[str, str, float, float]  # measure, feature, value, chance


def measure_network(
    states: Iterable[tuple[int, NDArray[np.float32]]],
    trials: Trials,
    factors: Sequence[str],
    square_ratio: bool,
) -> pd.DataFrame:
    """Return COLUMNS, given each epoch with its hidden states (times, trials, units)."""
    labels = trials.table(factors)
    designs = {factor: design_of(labels, factor) for factor in factors}
    folds = {name: _folds(designs[name], holds_out_contexts(labels, name)) for name in factors}
    rows = []
    for epoch, over_time in states:
        for timepoint, state in zip(trials.times, over_time, strict=True):
            patterns = state.astype(np.float64)
            ratio = _ratio(patterns, square_ratio)
            rows.append((epoch, timepoint, "dimensionality", "global", ratio, np.nan))
            for factor, design in designs.items():
                data = Dataset(patterns, design, folds[factor])
                rows += [(epoch, timepoint, *row) for row in _of_factor(data, factor, square_ratio)]
    return pd.DataFrame(rows, columns=COLUMNS)


def design_of(labels: pd.DataFrame, factor: str) -> Design:
    """Cross a factor with its contexts."""
    others = context_factors(labels, factor)
    contexts = {f"context of {factor}": labels.groupby(others).ngroup()} if others else {}
    return Design.of({factor: labels[factor]} | contexts)


def _folds(design: Design, by_context: bool) -> Labels:
    """Share out each cell's trials, or else whole contexts."""
    if by_context:
        return design.factors[1].codes % FOLDS
    counts = np.unique(design.cells, return_counts=True)[1]
    return alternating_folds(design.cells, max(2, min(FOLDS, counts.min())))


def _ratio(patterns: NDArray[np.floating], squared: bool) -> float:
    # Two centred rows always have a ratio of 1.
    return float(spectrum(patterns, len(patterns) > 2).dimensionality(squared)[1])


def _of_factor(data: Dataset, factor: str, square_ratio: bool) -> Iterator[Row]:
    design = data.design
    yield "dimensionality", factor, _ratio(data.conditions(factor), square_ratio), np.nan
    decoded = accuracy(data, CLASSIFIER, data.labels(factor), strata=data.cells())
    yield "decoding", factor, decoded.item(), 1 / design.sizes[factor]
    general = parallel = np.nan
    if design.factors[1:] and prod(design.shape) <= MAX_CELLS:
        by_context = replace(data, folds=design.factors[1].codes)
        general = ccgp(by_context, factor, CLASSIFIER, within=False).ccgp.item()
        parallel = parallelism(data, factor, vectors="pooled").score.item()
    yield "ccgp", factor, general, 0.5
    yield "parallelism", factor, parallel, 0.0
