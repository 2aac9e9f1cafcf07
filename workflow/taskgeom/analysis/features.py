"""The details ``features``: whether each was kept, and what it codes."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from taskgeom.analysis.measures import MEASURES
from taskgeom.analysis.scoring import Geometry
from taskgeom.geometry.balance import balancing_weights
from taskgeom.geometry.dataset import Dataset, Values
from taskgeom.geometry.decoding import decodable
from taskgeom.geometry.selectivity import activation_patterns, variance_shares
from taskgeom.stats.means import mean_of_known


def feature_table(
    geometry: Geometry, given: pd.DataFrame, times: NDArray[Any] | None
) -> pd.DataFrame:
    """Add to the account of the features that were ``given``, with a row for each at each time."""
    unscaled = geometry.unweighted or geometry
    pairs = zip(geometry.samples(), unscaled.samples(), strict=True)
    rounds = [_of_sample(geometry, *pair) for pair in pairs]
    rows = given.loc[given.index.repeat(1 if times is None else len(times))].reset_index(drop=True)
    columns: dict[str, Any] = {} if times is None else {"time": np.tile(times, len(given))}
    for name in rounds[0]:
        columns[name] = np.full(len(rows), np.nan)
        columns[name][rows["kept"]] = mean_of_known(np.array([r[name] for r in rounds]), 0).ravel()
    return pd.concat([rows, pd.DataFrame(columns)], axis=1)


def _of_sample(geometry: Geometry, scaled: Dataset, unscaled: Dataset) -> dict[str, Values]:
    """Return each column as (features, layers). Patterns are in the units that were given."""
    svm, found = replace(geometry.svm("patterns", geometry.rounds), midway=None), []
    for layer, given in zip(scaled.layers(), unscaled.layers(), strict=True):
        columns = {}
        for target in geometry.variables(MEASURES["decoding"]):
            train, _, strata = decodable(layer, target, balance_cells=True)
            levels = layer.design.variable(target).levels
            weights = balancing_weights(train, train if strata is None else strata)[0]
            patterns = np.full((len(levels), given.patterns.shape[1]), np.nan)
            if len(np.unique(train[train >= 0])) == len(levels):
                decisions = svm.decisions(layer, train, strata)
                patterns = activation_patterns(given.patterns, decisions, weights)
            # Two levels have one decoder, which points to the second.
            for level, pattern in zip(levels[len(levels) == 2 :], patterns, strict=False):
                columns[f"pattern: {target} = {level}"] = pattern
        found.append(columns | {f"share: {n}": v for n, v in variance_shares(given).items()})
    return {name: np.column_stack([columns[name] for columns in found]) for name in found[0]}
