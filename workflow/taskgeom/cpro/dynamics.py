"""How a measure from `population.gather` changes over a trial."""

from itertools import combinations

import pandas as pd

from taskgeom.cpro.population import REGIMES
from taskgeom.cpro.task import TIMEPOINTS
from taskgeom.stats.group import fdr
from taskgeom.stats.repeated import interaction, rank_correlation


def changes(measure: pd.DataFrame) -> pd.DataFrame:
    """Return each regime's mean change between each two timepoints, and their ``difference``.

    On all trials, ``F p`` are the interaction of a 2 x 2 repeated-measures ANOVA of regime and
    timepoint, with q over a feature's 45 pairs.
    """
    rows = []
    for (feature, trials), values in measure.groupby(["feature", "trials"]):
        wide = values.pivot(index="seed", columns=["regime", "timepoint"], values="value")
        for start, end in combinations(TIMEPOINTS, 2):
            row = {"feature": feature, "trials": trials, "start": start, "end": end}
            row |= {regime: (wide[regime, end] - wide[regime, start]).mean() for regime in REGIMES}
            row["difference"] = row["rich"] - row["lazy"]
            cells = [(regime, timepoint) for regime in REGIMES for timepoint in (start, end)]
            rows.append(row | (interaction(wide[cells]) if trials == "all" else {}))
    table = pd.DataFrame(rows)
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
