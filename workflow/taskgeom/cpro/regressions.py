"""Dimensionality as a predictor of generalisation, across the networks of all scales."""

import pandas as pd

from taskgeom.cpro.task import TIMEPOINTS
from taskgeom.stats.group import fdr
from taskgeom.stats.regression import regress

MODELS = {"global": ["global"], "features": ["stimulus", "context", "response"]}


def regressors(
    dimensionality: pd.DataFrame, accuracy: pd.DataFrame
) -> tuple[pd.Series, pd.DataFrame]:
    """Return, per network that did not diverge, its accuracy and (timepoint, feature) ratios."""
    network = ["scale", "seed"]
    outcome = accuracy[accuracy["split"] == "test"].set_index(network)["accuracy"].dropna()
    wide = dimensionality[dimensionality["trials"] == "all"].pivot(
        index=network, columns=["timepoint", "feature"], values="value"
    )
    return outcome, wide.loc[outcome.index]


def regressions(dimensionality: pd.DataFrame, accuracy: pd.DataFrame) -> pd.DataFrame:
    """Predict held-out accuracy (0-1) at each timepoint, from the networks that did not diverge.

    One model has the global dimensionality, the other three features. q runs over a whole model.
    """
    outcome, wide = regressors(dimensionality, accuracy)
    fits = {
        (model, timepoint): regress(outcome, wide[timepoint][features])
        for model, features in MODELS.items()
        for timepoint in TIMEPOINTS
    }
    table = pd.concat(fits, names=["model", "timepoint", "feature"]).reset_index()
    table.insert(table.columns.get_loc("p") + 1, "q", table.groupby("model")["p"].transform(fdr))
    return table
