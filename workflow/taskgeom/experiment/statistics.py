"""An experiment's tables across networks."""

from collections.abc import Sequence

import pandas as pd

from taskgeom.regimes.population import (
    REGIMES,
    final_scores,
    summarise_accuracy,
    summarise_learning,
)
from taskgeom.regimes.statistics import paired_curves, regressions, slopes
from taskgeom.stats.group import describe, paired_t, with_interval

LEARNT = 0.9  # the least training accuracy of a network that has learnt its task


def tabulate(
    curves: pd.DataFrame, geometry: pd.DataFrame, factors: Sequence[str], chance: float
) -> dict[str, pd.DataFrame]:
    """Return each table by its name, given learning curves and measures from `gather`."""
    accuracy = final_scores(curves)
    trained = geometry[geometry["epoch"] == geometry["epoch"].max()]
    dimensionality = trained[trained["measure"] == "dimensionality"]
    models = {"global": ["global"], "features": [*factors]}
    fits = slopes(dimensionality, accuracy, models)
    ends = trained.assign(level=trained["regime"])[trained["regime"].isin(REGIMES)]
    keys = ["scale", "regime", "epoch", "measure", "feature", "timepoint", "chance"]
    tables = {
        "accuracy": accuracy,
        "accuracy_means": summarise_accuracy(accuracy, []).assign(chance=chance),
        "learning": summarise_learning(curves),
        "geometry": geometry,
        "geometry_means": with_interval(describe(geometry, keys)),
        "geometry_tests": paired_curves(ends, REGIMES, ["measure", "feature"]),
        "regressions": regressions(dimensionality, accuracy, models, by_seed=True),
        "slopes": fits,
        "summary": _summary(accuracy, fits, chance),
    }
    return {
        name: table.drop(columns=["sweep", "protocol"], errors="ignore")
        for name, table in tables.items()
    }


def _summary(accuracy: pd.DataFrame, fits: pd.DataFrame, chance: float) -> pd.DataFrame:
    """Return ``quantity mean low high``, with the slopes of global dimensionality at the end."""
    ends = accuracy[accuracy["split"].eq("test") & accuracy["regime"].isin(REGIMES)]
    pairs = ends.pivot(index=["split", "seed"], columns="regime", values="accuracy").reset_index()
    rows = {regime: with_interval(describe(pairs, ["split"], regime)) for regime in REGIMES}
    rows["gap"] = with_interval(paired_t(pairs, *REGIMES, ["split"]))
    last = fits[fits["model"].eq("global") & fits["timepoint"].eq(fits["timepoint"].iloc[-1])]
    rows |= {f"slope {scope}": last[last["scope"] == scope] for scope in ("across", "within")}
    taught = accuracy.loc[accuracy["split"] == "train", "accuracy"]
    counts = {
        "chance": chance,
        "networks": len(taught),
        "pairs": len(pairs.dropna()),
        "diverged": taught.isna().sum(),
        "not learnt": (taught < LEARNT).sum(),
        "learnt from": LEARNT,
    }
    rows |= {name: pd.DataFrame({"mean": [count]}) for name, count in counts.items()}
    table = pd.concat(rows, names=["quantity"]).reset_index(0)
    return table[["quantity", "mean", "low", "high"]]
