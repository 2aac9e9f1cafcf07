"""The noise ceiling: how well the true model would fit a group's distances (Nili et al., 2014)."""

import numpy as np
import pandas as pd

from taskgeom.errors import InputError
from taskgeom.geometry.rsa import unit_length

CEILINGS = ("noise ceiling, lower", "noise ceiling, upper")
OF_A_PAIR = ["first", "second", "differ", "value"]


def noise_ceiling(distances: pd.DataFrame, subject: str = "subject") -> pd.DataFrame:
    """Return two rows of ``rsa`` per participant, for each value of any further columns.

    The lower bound correlates their distances with the mean of all others', and the upper one with
    the mean of everyone's. ``distances`` are the participants' tables, one below the other.
    """
    by = [*distances.columns.drop([*OF_A_PAIR, subject])]
    # Participants meet the levels in different orders.
    pairs = [" / ".join(sorted(pair)) for pair in distances[["first", "second"]].to_numpy(str)]
    table, bounds = distances.assign(pair=pairs), []
    for _, rows in table.groupby(by, sort=False, dropna=False) if by else [((), table)]:
        wide = rows.pivot(index=subject, columns="pair", values="value").dropna(axis=1)
        if len(wide) < 2:
            continue
        if wide.shape[1] < 3:
            raise InputError(
                "The participants share fewer than three distances, so they have no noise ceiling. "
                "Name their levels alike."
            )
        units = unit_length(wide.to_numpy())
        everyone = np.nansum(units, axis=0)
        for target, mean in zip(CEILINGS, (everyone - units, everyone), strict=True):
            found = {subject: wide.index, "value": np.vecdot(units, unit_length(mean))}
            keys = {"measure": "rsa", "target": target, **rows[by].iloc[0]}
            bounds.append(pd.DataFrame(found | keys).assign(chance=np.nan))
    return pd.concat(bounds or [pd.DataFrame()], ignore_index=True)
