"""The statistics of Figure 1, on the scores of people and agents."""

import pandas as pd

from taskgeom.pfc.behaviour.scores import MEASURES, PAIRS
from taskgeom.stats.correlation import correlate
from taskgeom.stats.group import describe, paired_t


def uncertainty_effects(scores: pd.DataFrame) -> pd.DataFrame:
    """Low against high uncertainty, per ``measure`` and ``goal_type``: means, SEMs, a paired t."""
    keys = ["measure", "goal_type"]
    long = scores.melt(["subject", "goal_type", "uncertainty"], list(MEASURES), var_name="measure")
    wide = long.pivot(index=[*keys, "subject"], columns="uncertainty", values="value")
    pairs = wide[["low", "high"]].dropna().reset_index()
    table = paired_t(pairs, "low", "high", keys)
    for level in ("low", "high"):
        table[[level, f"{level}_sem"]] = describe(pairs, keys, level)[["mean", "sem"]]
    return table[[*keys, "low", "low_sem", "high", "high_sem", "t", "p", "n"]]


def measure_correlations(players: pd.DataFrame) -> pd.DataFrame:
    """Correlate the three measures within each kind of ``player``, who has one row each."""
    return pd.DataFrame(
        {"player": player, "x": x, "y": y, **correlate(scores[x], scores[y])}
        for player, scores in players.groupby("player", sort=False)
        for x, y in PAIRS
    )


def player_means(players: pd.DataFrame) -> pd.DataFrame:
    """Describe each ``measure`` per kind of ``player``.

    ``lead`` is the participants' mean less the player's, and ``sd_ratio`` its SD over theirs.
    """
    long = players.melt("player", list(MEASURES), var_name="measure")
    means = describe(long, ["player", "measure"])
    people = means[means["player"] == "participants"].set_index("measure")
    mean, sd = (means["measure"].map(people[column]) for column in ("mean", "sd"))
    return means.assign(lead=mean - means["mean"], sd_ratio=means["sd"] / sd)
