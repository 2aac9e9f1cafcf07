"""Tests across networks, on a measure from `population.gather`. Those of one seed are a pair."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from taskgeom.stats.group import describe, fdr, paired_t, with_interval
from taskgeom.stats.regression import least_squares, regress

STATISTICS = ["mean", "low", "high", "p"]

Models = Mapping[str, list[str]]  # each one's features, whose dimensionalities are its regressors


def summarise(measure: pd.DataFrame) -> pd.DataFrame:
    """Average over seeds, with a 95% interval."""
    return with_interval(describe(measure, [*measure.columns.drop(["seed", "value"])]))


def paired_curves(
    measure: pd.DataFrame, levels: tuple[str, str], curve: Sequence[str]
) -> pd.DataFrame:
    """Test two values of the column ``level`` against each other, at each timepoint.

    The columns ``curve`` tell the curves apart, and q runs over the timepoints of one.
    """
    keys = [*curve, "timepoint"]
    wide = measure.pivot(index=[*keys, "seed"], columns="level", values="value")
    tests = paired_t(wide.reset_index(), *levels, keys).assign(contrast=" - ".join(levels))
    tests = tests[["contrast", *keys, "mean", "sem", "n", "t", "p"]]
    tests["q"] = tests.groupby([*curve])["p"].transform(fdr)
    return with_interval(tests, "difference_").rename(columns={"mean": "difference"})


def _regressors(
    dimensionality: pd.DataFrame, accuracy: pd.DataFrame
) -> tuple[pd.Series, pd.DataFrame]:
    """Return, per network that did not diverge, its accuracy and (timepoint, feature) ratios."""
    network = ["scale", "seed"]
    outcome = accuracy[accuracy["split"] == "test"].set_index(network)["accuracy"].dropna()
    if "trials" in dimensionality:
        dimensionality = dimensionality[dimensionality["trials"] == "all"]
    wide = dimensionality.pivot(index=network, columns=["timepoint", "feature"], values="value")
    return outcome, wide.loc[outcome.index]


def regressions(
    dimensionality: pd.DataFrame, accuracy: pd.DataFrame, models: Models, by_seed: bool = False
) -> pd.DataFrame:
    """Predict held-out accuracy (0-1) at each timepoint, from the networks that did not diverge.

    q runs over a whole model. The errors are ordinary, as in the paper, or ``by_seed``, as in
    `slopes`.
    """
    outcome, wide = _regressors(dimensionality, accuracy)
    seeds = outcome.index.get_level_values("seed") if by_seed else None
    fits = {
        (model, timepoint): regress(outcome, wide[timepoint][features], seeds)
        for model, features in models.items()
        for timepoint in dimensionality["timepoint"].unique()
    }
    table = pd.concat(fits, names=["model", "timepoint", "feature"]).reset_index()
    table.insert(table.columns.get_loc("p") + 1, "q", table.groupby("model")["p"].transform(fdr))
    return table


def slopes(dimensionality: pd.DataFrame, accuracy: pd.DataFrame, models: Models) -> pd.DataFrame:
    """Fit each model ``across`` scales, ``within`` them, and to each ``scale S`` alone.

    Across scales, anything that the scale moves predicts all else that it moves.
    ``mean`` is the change in accuracy (0-1) per SD of all networks, so that the fits compare.
    ``within`` gives each scale its own intercept, and ``r_squared_scale`` is what those alone
    explain. Intervals (95%) come from leaving out each seed in turn, since the networks of one
    seed are alike, and lazy networks vary far more than rich ones.
    """
    outcome, wide = _regressors(dimensionality, accuracy)
    standard = ((wide - wide.mean()) / wide.std()).loc[:, wide.nunique() > 1]
    scale = outcome.index.get_level_values("scale")
    per_scale = pd.get_dummies(scale, dtype=float).set_axis(outcome.index)
    common = pd.DataFrame({"intercept": 1.0}, outcome.index)
    scopes = {"across": common, "within": per_scale}
    scopes |= {f"scale {value:g}": common[scale == value] for value in per_scale}
    fits = {
        (scope, model, timepoint): _fit(
            outcome[intercepts.index],
            standard.reindex(intercepts.index, columns=[(timepoint, name) for name in features]),
            intercepts,
        ).set_axis(features)
        for scope, intercepts in scopes.items()
        for model, features in models.items()
        for timepoint in dimensionality["timepoint"].unique()
    }
    table = pd.concat(fits, names=["scope", "model", "timepoint", "feature"]).reset_index()
    between = outcome.groupby("scale").transform("mean").var()
    return table.assign(r_squared_scale=between / (outcome.var() or np.nan))


def _fit(outcome: pd.Series, features: pd.DataFrame, intercepts: pd.DataFrame) -> pd.DataFrame:
    table = pd.DataFrame(np.nan, range(features.shape[1]), [*STATISTICS, "r_squared"])
    used = np.flatnonzero(features.nunique() > 1)
    design = np.hstack([features.iloc[:, used], intercepts])
    enough = len(design) >= design.shape[1] + 2 and np.linalg.matrix_rank(design) == design.shape[1]
    if enough and outcome.groupby(intercepts.idxmax(axis=1)).nunique().max() > 1:
        seeds = outcome.index.get_level_values("seed")
        fit = least_squares(outcome, pd.DataFrame(design, outcome.index), seeds)
        found = fit.rename(columns={"coefficient": "mean"})[STATISTICS].to_numpy()
        table.loc[used, STATISTICS] = found[: len(used)]
        table["r_squared"] = fit["r_squared"][0]
    return table.assign(n=len(outcome))
