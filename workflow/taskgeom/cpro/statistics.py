"""Statistics across networks. Networks of one seed are paired across scales.

A ``measure`` is the rows of `cpro.measures` for all networks, with their ``scale`` and ``seed``.
"""

from itertools import combinations

import pandas as pd
from scipy import stats

from taskgeom.cpro.task import TIMEPOINTS
from taskgeom.stats.group import describe, fdr, t_test
from taskgeom.stats.regression import regress

REGIMES = ("rich", "lazy")
MODELS = {"global": ["global"], "features": ["stimulus", "context", "response"]}


def with_regimes(table: pd.DataFrame) -> pd.DataFrame:
    """Put ``scale regime seed`` first. The smallest scale is rich and the largest lazy."""
    ends = {table["scale"].min(): "rich", table["scale"].max(): "lazy"}
    named = table.assign(regime=table["scale"].map(ends).fillna("between"))
    first = ["scale", "regime", "seed"]
    return named[first + [column for column in table if column not in first]]


def summarise(measure: pd.DataFrame) -> pd.DataFrame:
    """Average over seeds."""
    return describe(measure, [column for column in measure if column not in ("seed", "value")])


def compare(measure: pd.DataFrame) -> pd.DataFrame:
    """Paired t-tests at each timepoint, with q over the ten timepoints of one curve.

    Rich meets lazy on all trials. Within each regime, closure meets integration, and relevant
    stimulus features meet irrelevant ones.
    """
    ends = measure[measure["regime"].isin(REGIMES)]
    differences = pd.concat(
        [
            _subtract(ends, "regime", "rich", "lazy")
            .query("trials == 'all'")
            .assign(regime="both"),
            _subtract(ends, "trials", "closure", "integration"),
            _subtract(ends, "trials", "relevant", "irrelevant"),
        ]
    )
    curve = ["contrast", "regime", "feature"]
    tests = t_test(describe(differences, [*curve, "timepoint"]))
    tests["q"] = tests.groupby(curve)["p"].transform(fdr)
    return tests.rename(columns={"mean": "difference"})


def _subtract(measure: pd.DataFrame, column: str, first: str, second: str) -> pd.DataFrame:
    keys = [key for key in ("regime", "trials", "feature", "timepoint", "seed") if key != column]
    a, b = (measure[measure[column] == level].set_index(keys)["value"] for level in (first, second))
    return a.sub(b).reset_index().assign(contrast=f"{first} - {second}")


def _courses(dimensionality: pd.DataFrame) -> pd.DataFrame:
    """Index by regime, feature and seed, with a column per timepoint."""
    chosen = dimensionality[dimensionality["trials"] == "all"]
    chosen = chosen[chosen["regime"].isin(REGIMES)]
    wide = chosen.pivot(index=["regime", "feature", "seed"], columns="timepoint", values="value")
    return wide[list(TIMEPOINTS)]


def changes(dimensionality: pd.DataFrame) -> pd.DataFrame:
    """The change between each two timepoints, and whether it differs between the regimes.

    ``F p`` are the interaction of a 2 x 2 repeated-measures ANOVA, which is a squared paired t.
    """
    courses = _courses(dimensionality)
    steps = pd.concat(
        {(a, b): courses[b] - courses[a] for a, b in combinations(TIMEPOINTS, 2)},
        names=["start", "end"],
    ).unstack("regime")
    keys = ["feature", "start", "end"]
    tests = t_test(describe((steps["rich"] - steps["lazy"]).reset_index(name="value"), keys))
    table = tests[keys].join(steps.groupby(keys).mean()[list(REGIMES)], on=keys)
    return table.assign(F=tests["t"] ** 2, p=tests["p"], n=tests["n"])


def trends(dimensionality: pd.DataFrame, accuracy: pd.DataFrame) -> pd.DataFrame:
    """Rank correlations: of seed-averaged dimensionality over time, and of accuracy with scale."""
    means = _courses(dimensionality).groupby(["regime", "feature"]).mean()
    held_out = accuracy[accuracy["split"] == "test"]
    result = stats.spearmanr(held_out["scale"], held_out["accuracy"])
    rows = [("accuracy with scale", "all", "Spearman rho", *result)]
    for regime in REGIMES:
        course = means.loc[regime].T
        for feature in course:
            result = stats.kendalltau(range(len(TIMEPOINTS)), course[feature])
            rows.append((f"{feature} with time", regime, "Kendall tau", *result))
        result = stats.spearmanr(course["context"], course["stimulus"])
        rows.append(("context with stimulus", regime, "Spearman rho", *result))
    return pd.DataFrame(rows, columns=["trend", "regime", "statistic", "value", "p"])


def regressions(dimensionality: pd.DataFrame, accuracy: pd.DataFrame) -> pd.DataFrame:
    """Predict held-out accuracy (0-1) from dimensionality, across networks, at each timepoint.

    One model has the global dimensionality, the other three features. q runs over a whole model.
    """
    network = ["scale", "seed"]
    outcome = accuracy[accuracy["split"] == "test"].set_index(network)["accuracy"]
    wide = dimensionality[dimensionality["trials"] == "all"].pivot(
        index=network, columns=["timepoint", "feature"], values="value"
    )
    fits = {
        (model, timepoint): regress(outcome, wide[timepoint].loc[outcome.index, features])
        for model, features in MODELS.items()
        for timepoint in TIMEPOINTS
    }
    table = pd.concat(fits, names=["model", "timepoint", "feature"]).reset_index()
    table.insert(table.columns.get_loc("p") + 1, "q", table.groupby("model")["p"].transform(fdr))
    return table
