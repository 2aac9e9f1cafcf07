"""Tests across the networks of a sweep, on a measure from `population.gather`.

The networks of one seed are a pair.
"""

from itertools import combinations

import pandas as pd

from taskgeom.cpro.population import REGIMES
from taskgeom.cpro.task import TIMEPOINTS
from taskgeom.stats.anova import one_way
from taskgeom.stats.correlation import rank_correlation
from taskgeom.stats.group import describe, fdr, paired_t
from taskgeom.stats.regression import regress

CONTRASTS = (
    ("regime", REGIMES),
    ("trials", ("closure", "integration")),
    ("trials", ("relevant", "irrelevant")),
)

MODELS = {"global": ["global"], "features": ["stimulus", "context", "response"]}


def summarise(measure: pd.DataFrame) -> pd.DataFrame:
    """Average over seeds."""
    return describe(measure, [column for column in measure if column not in ("seed", "value")])


def compare(measure: pd.DataFrame) -> pd.DataFrame:
    """Test at each timepoint, with q over the ten timepoints of one curve.

    Rich meets lazy on all trials. Within each regime, closure meets integration, and relevant
    stimulus features meet irrelevant ones.
    """
    measure = measure[measure["regime"].isin(REGIMES)]
    keys, tables = ["sweep", "regime", "feature", "timepoint"], []
    for column, levels in CONTRASTS:
        chosen = measure.assign(level=measure[column])[measure[column].isin(levels)]
        if column == "regime":
            chosen = chosen[chosen["trials"] == "all"].assign(regime="both")
        if len(chosen):
            wide = chosen.pivot(index=[*keys, "seed"], columns="level", values="value")
            tests = paired_t(wide.reset_index(), *levels, keys)
            tables.append(tests.assign(contrast=" - ".join(levels)))
    tests = pd.concat(tables, ignore_index=True).rename(columns={"mean": "difference"})
    tests = tests[["contrast", *keys, "difference", "sem", "n", "t", "p"]]
    return tests.assign(q=tests.groupby(["contrast", "regime", "feature"])["p"].transform(fdr))


def compare_contexts(accuracy: pd.DataFrame) -> pd.DataFrame:
    """Per regime: the ``spread`` of the contexts' mean accuracies, and their ANOVA."""
    rows = []
    for regime, networks in accuracy.groupby("regime", sort=False):
        wide = networks.pivot(index="seed", columns="context", values="value")
        spread = wide.mean().max() - wide.mean().min()
        rows.append({"regime": regime, "spread": spread, **one_way(wide), "n": len(wide.dropna())})
    return pd.DataFrame(rows)


def changes(measure: pd.DataFrame) -> pd.DataFrame:
    """Return each regime's mean change between each two timepoints, and their ``difference``.

    On all trials, ``F p`` are the interaction of a 2 x 2 repeated-measures ANOVA of regime and
    timepoint, with q over a feature's 45 pairs. That F is the square of the changes' paired t.
    """
    index, keys = ["feature", "trials", "seed"], ["feature", "trials", "start", "end"]
    wide = measure.pivot(index=index, columns=["timepoint", "regime"], values="value")
    steps = {(start, end): wide[end] - wide[start] for start, end in combinations(TIMEPOINTS, 2)}
    pairs = pd.concat(steps, names=keys[2:]).reset_index().sort_values(keys[:2], kind="stable")
    table = pairs.groupby(keys, sort=False)[list(REGIMES)].mean().reset_index()
    tests = paired_t(pairs, *REGIMES, keys).where(table["trials"] == "all")
    table = table.assign(
        difference=table["rich"] - table["lazy"], F=tests["t"] ** 2, p=tests["p"], n=tests["n"]
    )
    return table.assign(q=table.groupby("feature")["p"].transform(fdr))


def trends(dimensionality: pd.DataFrame, accuracy: pd.DataFrame) -> pd.DataFrame:
    """Rank correlations: of seed-averaged dimensionality over time, and of accuracy with scale."""
    chosen = dimensionality[dimensionality["trials"] == "all"]
    means = chosen.groupby(["regime", "timepoint", "feature"])["value"].mean().unstack()
    time = pd.Series(range(len(TIMEPOINTS)), TIMEPOINTS)
    held_out = accuracy[accuracy["split"] == "test"]
    pairs = [("accuracy with scale", "all", "spearman", held_out["scale"], held_out["accuracy"])]
    for regime in REGIMES:
        course = means.loc[regime]
        pairs += [(f"{name} with time", regime, "kendall", time, course[name]) for name in course]
        pairs += [("context with stimulus", regime, "spearman", course.context, course.stimulus)]
    names = {"kendall": "Kendall tau", "spearman": "Spearman rho"}
    rows = [
        (trend, regime, names[method], *rank_correlation(x, y, method))
        for trend, regime, method, x, y in pairs
    ]
    return pd.DataFrame(rows, columns=["trend", "regime", "statistic", "value", "p"])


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
