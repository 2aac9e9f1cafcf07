"""Group statistics of effective rank, over goal type by uncertainty."""

import numpy as np
import pandas as pd

from taskgeom.stats.repeated import two_way

FACTORS = ["goal_type", "uncertainty"]
CELLS = [("specific", "low"), ("specific", "high"), ("nonspecific", "low"), ("nonspecific", "high")]
# Specific less non-specific, high less low, and the latter under specific less non-specific goals.
EFFECTS = {
    "goal_type": np.array([1, 1, -1, -1]) / 2,
    "uncertainty": np.array([-1, 1, -1, 1]) / 2,
    "interaction": np.array([-1, 1, 1, -1]),
}


def participant_ranks(ranks: pd.DataFrame) -> pd.DataFrame:
    """Average `rank.condition_ranks` over events and hemispheres."""
    groups = ranks.groupby(["subject", "roi", *FACTORS], sort=False)
    return groups[["value", "trials"]].mean().reset_index()


def rank_effects(participants: pd.DataFrame) -> pd.DataFrame:
    """Return each of EFFECTS as a column, in units of rank, indexed by ``roi`` and ``subject``."""
    wide = participants.pivot(index=["roi", "subject"], columns=FACTORS, values="value")[CELLS]
    return pd.DataFrame({effect: wide.to_numpy() @ w for effect, w in EFFECTS.items()}, wide.index)


def rank_anova(participants: pd.DataFrame) -> pd.DataFrame:
    """Run the repeated-measures ANOVA per ROI. ``difference`` gives an effect its sign and size."""
    differences = rank_effects(participants).groupby("roi").mean()
    tables = [
        two_way(own, FACTORS).assign(roi=roi, difference=differences.loc[roi])
        for roi, own in participants.groupby("roi", sort=False)
    ]
    table = pd.concat(tables).reset_index(names="effect")
    return table[["roi", "effect", "difference", "F", "p", "partial_eta2", "n"]]
