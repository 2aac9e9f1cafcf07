"""Tests across the networks of a sweep, on a measure from `population.gather`.

The networks of one seed are a pair.
"""

from itertools import combinations, repeat

import numpy as np
import pandas as pd

from taskgeom.cpro.task import TIMEPOINTS, new_contexts_apart
from taskgeom.regimes.population import REGIMES
from taskgeom.regimes.statistics import paired_curves
from taskgeom.stats.anova import one_way
from taskgeom.stats.correlation import MIN_CASES, rank_correlation, spearman_interval
from taskgeom.stats.group import describe, fdr, paired_t, with_interval

CONTRASTS = (
    ("regime", REGIMES),
    ("trials", ("closure", "integration")),
    ("trials", ("relevant", "irrelevant")),
)

MODELS = {"global": ["global"], "features": ["stimulus", "context", "response"]}
RESAMPLINGS = 500


def compare(measure: pd.DataFrame) -> pd.DataFrame:
    """Test at each timepoint, with q over the ten timepoints of one curve.

    Rich meets lazy on all trials. Within each regime, closure meets integration, and relevant
    stimulus features meet irrelevant ones.
    """
    measure = new_contexts_apart(measure[measure["regime"].isin(REGIMES)])
    tables = []
    for column, levels in CONTRASTS:
        chosen = measure.assign(level=measure[column])[measure[column].isin(levels)]
        if column == "regime":
            chosen = chosen[chosen["trials"] == "all"].assign(regime="both")
        if len(chosen):
            tables.append(paired_curves(chosen, levels, ["sweep", "regime", "feature"]))
    return pd.concat(tables, ignore_index=True)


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
    gaps = paired_t(pairs, *REGIMES, keys)
    tests = gaps.where(table["trials"] == "all")
    table = table.assign(
        difference=table["rich"] - table["lazy"], F=tests["t"] ** 2, p=tests["p"], n=tests["n"]
    )
    table["q"] = table.groupby("feature")["p"].transform(fdr)
    means = {regime: describe(pairs, keys, regime) for regime in REGIMES} | {"difference": gaps}
    for name, mean in means.items():
        table[[f"{name}_low", f"{name}_high"]] = with_interval(mean)[["low", "high"]]
    return table


def trends(
    dimensionality: pd.DataFrame, accuracy: pd.DataFrame, rng: np.random.Generator | None = None
) -> pd.DataFrame:
    """Rank correlations: of seed-averaged dimensionality over time, and of accuracy with scale.

    With ``rng`` and at least five seeds, the former get a 95% interval from resampling the seeds.
    """
    held_out = accuracy[accuracy["split"] == "test"].dropna(subset="accuracy")
    rho, p = rank_correlation(held_out["scale"], held_out["accuracy"], "spearman")
    low, high = spearman_interval(rho, len(held_out))
    rows = [("accuracy with scale", "all", "spearman", rho, p, low, high)]
    for regime in REGIMES:
        chosen = dimensionality.query("trials == 'all' and regime == @regime")
        wide = chosen.pivot(index="seed", columns=["feature", "timepoint"], values="value")
        features = sorted(set(chosen["feature"]))
        columns = pd.MultiIndex.from_product([features, TIMEPOINTS])
        seeds = wide.dropna(how="all").reindex(columns=columns).to_numpy()
        draws = [np.arange(len(seeds))]
        if rng is not None and len(seeds) >= MIN_CASES:
            draws += [*rng.integers(len(seeds), size=(RESAMPLINGS, len(seeds)))]
        means = seeds[np.array(draws)].sum(axis=1) / (len(seeds) or np.nan)
        courses = dict(zip(features, np.split(means, len(features), axis=1), strict=True))
        courses["time"] = np.tile(np.arange(len(TIMEPOINTS)), (len(draws), 1))
        pairs = [(name, "time", "kendall") for name in features]
        for x, y, method in [*pairs, ("context", "stimulus", "spearman")]:
            (value, p), *drawn = map(rank_correlation, courses[x], courses[y], repeat(method))
            low, high = np.quantile([r for r, _ in drawn] or [np.nan], [0.025, 0.975])
            rows.append((f"{x} with {y}", regime, method, value, p, low, high))
    table = pd.DataFrame(
        rows, columns=["trend", "regime", "statistic", "value", "p", "value_low", "value_high"]
    )
    return table.replace({"statistic": {"kendall": "Kendall tau", "spearman": "Spearman rho"}})
