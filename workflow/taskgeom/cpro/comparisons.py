"""Paired tests on a measure from `population.gather`. Networks of one seed are a pair."""

import pandas as pd

from taskgeom.cpro.population import REGIMES
from taskgeom.stats.group import describe, fdr
from taskgeom.stats.repeated import one_way, paired_t

CONTRASTS = (
    ("regime", REGIMES),
    ("trials", ("closure", "integration")),
    ("trials", ("relevant", "irrelevant")),
)


def summarise(measure: pd.DataFrame) -> pd.DataFrame:
    """Average over seeds."""
    return describe(measure, [column for column in measure if column not in ("seed", "value")])


def compare(measure: pd.DataFrame) -> pd.DataFrame:
    """Test at each timepoint, with q over the ten timepoints of one curve.

    Rich meets lazy on all trials. Within each regime, closure meets integration, and relevant
    stimulus features meet irrelevant ones.
    """
    measure = measure[measure["regime"].isin(REGIMES)]
    keys, rows = ["sweep", "regime", "feature", "timepoint"], []
    for column, levels in CONTRASTS:
        chosen = measure.assign(level=measure[column])[measure[column].isin(levels)]
        if column == "regime":
            chosen = chosen[chosen["trials"] == "all"].assign(regime="both")
        if len(chosen):
            wide = chosen.pivot(index=[*keys, "seed"], columns="level", values="value")
            for key, pairs in wide[list(levels)].groupby(keys):
                names = dict(zip(keys, key, strict=True))
                rows.append({"contrast": " - ".join(levels), **names, **paired_t(pairs)})
    tests = pd.DataFrame(rows)
    return tests.assign(q=tests.groupby(["contrast", "regime", "feature"])["p"].transform(fdr))


def compare_contexts(accuracy: pd.DataFrame) -> pd.DataFrame:
    """Per regime: the ``spread`` of the contexts' mean accuracies, and their ANOVA."""
    rows = []
    for regime, networks in accuracy.groupby("regime", sort=False):
        wide = networks.pivot(index="seed", columns="context", values="value")
        spread = wide.mean().max() - wide.mean().min()
        rows.append({"regime": regime, "spread": spread, **one_way(wide), "n": len(wide.dropna())})
    return pd.DataFrame(rows)
