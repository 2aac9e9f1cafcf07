"""The controls of study 1 across networks. Rich and lazy networks are paired by their seed."""

from collections.abc import Mapping

import pandas as pd

from taskgeom.cpro.task import TIMEPOINTS
from taskgeom.regimes.population import REGIMES
from taskgeom.stats.effects import SHARE, share_of
from taskgeom.stats.group import estimate, with_differences

DIFFERENCES = {
    "timepoint": [("Resp", "Stim2_l"), ("Dly1_l", "Rule")],
    "trials": [("relevant", "irrelevant")],
    "decoder": [("random folds", other) for other in ("copy-free", "untrained", "inputs")],
    "regime": [(REGIMES[0], REGIMES[1])],
}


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
