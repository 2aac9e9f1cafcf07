"""The networks of one sweep in one table, with those that diverged counted."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from taskgeom.errors import InputError
from taskgeom.stats.group import with_interval

REGIMES = ("rich", "lazy")


def gather(
    sweep: str, networks: Sequence[tuple[float, int]], tables: Iterable[pd.DataFrame]
) -> pd.DataFrame:
    """Stack tables under ``sweep scale regime seed``. The smallest scale is rich, the largest lazy.

    A diverged network's table is empty. It gets the rows of the others, with every value missing.
    """
    by_network = dict(zip(networks, tables, strict=True))
    whole = next((table for table in by_network.values() if len(table)), None)
    if whole is None:
        raise InputError(
            f"All rich and lazy networks of {sweep} diverged. Lower its learning_rate."
        )
    missing = whole.assign(value=np.nan)
    filled = {key: table if len(table) else missing for key, table in by_network.items()}
    table = pd.concat(filled, names=["scale", "seed"]).droplevel(2).reset_index()
    ends = {table["scale"].min(): "rich", table["scale"].max(): "lazy"}
    table.insert(1, "regime", table["scale"].map(ends).fillna("between"))
    table.insert(0, "sweep", sweep)
    return table


def final_scores(learning: pd.DataFrame) -> pd.DataFrame:
    """Keep each network's last evaluation, and say whether it ``diverged``."""
    final = learning.drop_duplicates(["scale", "seed", "split"], keep="last")
    return final.assign(diverged=final["loss"].isna())


def summarise_learning(curves: pd.DataFrame) -> pd.DataFrame:
    """Average the loss and accuracy at each epoch, over the seeds that never diverged."""
    diverged = curves["loss"].isna().groupby([curves["scale"], curves["seed"]]).transform("any")
    sound = curves[~diverged]
    keys = ["sweep", "scale", "regime", "split", "epoch"]
    scores = sound.melt(keys, ["loss", "accuracy"], "score").groupby([*keys, "score"])["value"]
    return scores.agg(mean="mean", sd="std", n="count").reset_index()


def summarise_accuracy(final: pd.DataFrame, departures: Sequence[str]) -> pd.DataFrame:
    """Average over seeds. ``protocol`` adds any divergence to a sweep's other ``departures``."""
    summary = final.groupby(["sweep", "scale", "regime", "split"], sort=False).agg(
        epoch=("epoch", "max"),
        mean=("accuracy", "mean"),
        sd=("accuracy", "std"),
        n=("accuracy", "count"),
        diverged=("diverged", "sum"),
    )
    networks = final[final["split"] == "test"]
    if diverged := networks["diverged"].sum():
        departures = [*departures, f"{diverged} of {len(networks)} networks diverged, left out"]
    summary = summary.reset_index().assign(protocol=", ".join(departures) or "full")
    return with_interval(summary.assign(sem=summary["sd"] / summary["n"] ** 0.5))
