"""The controls of study 1 across networks. Rich and lazy networks are paired by their seed."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from taskgeom.cpro.population import REGIMES
from taskgeom.cpro.statistics import MODELS, regressors
from taskgeom.cpro.task import TIMEPOINTS
from taskgeom.stats.effects import SHARE, share_of
from taskgeom.stats.group import estimate, with_differences
from taskgeom.stats.regression import least_squares

DIFFERENCES = {
    "timepoint": [("Resp", "Stim2_l"), ("Dly1_l", "Rule")],
    "trials": [("relevant", "irrelevant")],
    "decoder": [("random folds", other) for other in ("copy-free", "untrained", "inputs")],
    "regime": [(REGIMES[0], REGIMES[1])],
}

STATISTICS = ["mean", "low", "high", "p"]


def summarise_curves(networks: pd.DataFrame) -> pd.DataFrame:
    """Average a gathered measure over seeds, with intervals for it and for DIFFERENCES in it.

    The timepoint ``mean`` runs from the first stimulus to the response.
    """
    table = networks.drop(columns=["sweep", "scale"])
    later = table[table["timepoint"] != TIMEPOINTS[0]].assign(timepoint="mean")
    keys = [*table.columns.drop("value")]
    table = pd.concat([table, later.groupby(keys, sort=False)["value"].mean().reset_index()])
    for column, pairs in DIFFERENCES.items():
        if column in table:
            table = with_differences(table, column, *pairs)
    return estimate(table, [key for key in keys if key != "seed"]).drop(columns=["t", "p"])


def summarise_laziness(networks: pd.DataFrame) -> pd.DataFrame:
    """Average over the seeds of each scale. The regime ``rich - lazy`` has no scale."""
    ends = networks[networks["regime"].isin(REGIMES)].drop(columns=["sweep", "scale"])
    gaps = with_differences(ends, "regime", *DIFFERENCES["regime"])[len(ends) :]
    table = estimate(pd.concat([networks, gaps]), ["scale", "regime", "measure", "part"])
    return table.drop(columns=["t", "p"])


def accuracy_gaps(variants: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Estimate each variant's final accuracy (0-1), per split, and the rich networks' lead.

    ``share`` is that lead over the first variant's, with its 95% interval.
    """
    final = pd.concat(variants, names=["variant"]).reset_index(0)
    scores = final[["variant", "split", "regime", "seed"]].assign(value=final["accuracy"])
    scores = with_differences(scores, "regime", *DIFFERENCES["regime"])
    table = estimate(scores, ["variant", "split", "regime"])
    leads = scores.query("regime == 'rich - lazy' and split == 'test'").set_index("seed")
    by_variant = dict(iter(leads.groupby("variant", sort=False)["value"]))
    default = by_variant.get(next(iter(variants)), pd.Series(dtype=float))
    shares = pd.DataFrame(
        [{"variant": name} | share_of(lead, default) for name, lead in by_variant.items()],
        columns=["variant", *SHARE],
    )
    table = table.merge(shares.assign(split="test", regime="rich - lazy"), how="left")
    return table.assign(epochs=final["epoch"].max())


def slopes(dimensionality: pd.DataFrame, accuracy: pd.DataFrame) -> pd.DataFrame:
    """Fit the paper's models ``across`` scales, ``within`` them, and to each ``scale S`` alone.

    Across scales, anything that the scale moves predicts all else that it moves.
    ``mean`` is the change in accuracy (0-1) per SD of all networks, so that the fits compare.
    ``within`` gives each scale its own intercept, and ``r_squared_scale`` is what those alone
    explain. Intervals (95%) are HC3, as lazy networks vary far more than rich ones.
    """
    outcome, wide = regressors(dimensionality, accuracy)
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
        for model, features in MODELS.items()
        for timepoint in TIMEPOINTS
    }
    table = pd.concat(fits, names=["scope", "model", "timepoint", "feature"]).reset_index()
    between = outcome.groupby("scale").transform("mean").var()
    return table.assign(r_squared_scale=between / (outcome.var() or np.nan))


def _fit(outcome: pd.Series, features: pd.DataFrame, intercepts: pd.DataFrame) -> pd.DataFrame:
    table = pd.DataFrame(np.nan, range(features.shape[1]), [*STATISTICS, "r_squared"])
    used = np.flatnonzero(features.nunique() > 1)
    design = np.hstack([features.iloc[:, used], intercepts])
    enough = len(design) >= design.shape[1] + 2 and intercepts.sum().min() > 1
    if enough and outcome.nunique() > 1 and np.linalg.matrix_rank(design) == design.shape[1]:
        fit = least_squares(outcome, pd.DataFrame(design, outcome.index), robust=True)
        found = fit.rename(columns={"coefficient": "mean"})[STATISTICS].to_numpy()
        table.loc[used, STATISTICS] = found[: len(used)]
        table["r_squared"] = fit["r_squared"][0]
    return table.assign(n=len(outcome))
