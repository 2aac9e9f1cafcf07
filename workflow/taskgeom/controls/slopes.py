"""Whether dimensionality predicts generalisation among networks of one scale.

Across scales, anything that the scale moves predicts all else that it moves.
"""

import numpy as np
import pandas as pd
from statsmodels.regression.linear_model import OLS

from taskgeom.cpro.regressions import MODELS, regressors
from taskgeom.cpro.task import TIMEPOINTS

STATISTICS = ["mean", "low", "high", "p"]


def slopes(dimensionality: pd.DataFrame, accuracy: pd.DataFrame) -> pd.DataFrame:
    """Fit the paper's models ``across`` scales, ``within`` them, and to each ``scale S`` alone.

    ``mean`` is the change in accuracy (0-1) per SD of all networks, so that the fits compare.
    ``within`` gives each scale its own intercept, and ``r_squared_scale`` is what those alone
    explain. Intervals (95%) are HC3, as lazy networks vary far more than rich ones.
    """
    outcome, wide = regressors(dimensionality, accuracy)
    standard = ((wide - wide.mean()) / wide.std()).loc[:, wide.nunique() > 1]
    scale = outcome.index.get_level_values("scale")
    each = pd.get_dummies(scale, dtype=float).set_axis(outcome.index)
    common = pd.DataFrame({"intercept": 1.0}, outcome.index)
    scopes = {"across": common, "within": each}
    scopes |= {f"scale {value:g}": common[scale == value] for value in each}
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
        fit = OLS(outcome.to_numpy(), design).fit(cov_type="HC3", use_t=True)
        found = np.column_stack([fit.params, fit.conf_int(), fit.pvalues])
        table.loc[used, STATISTICS], table["r_squared"] = found[: len(used)], fit.rsquared
    return table.assign(n=len(outcome))
