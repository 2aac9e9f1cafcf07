"""The rows of a table that a check on a claim or conclusion looks at."""

from typing import Any

import numpy as np
import pandas as pd

from taskgeom.claims import Spec


def select(table: pd.DataFrame, where: Spec | list[Spec]) -> pd.DataFrame:
    """Keep the rows that match ``where``, or any item of a list of them."""
    matches = [
        np.all([table[column].isin(np.atleast_1d(v)) for column, v in option.items()], axis=0)
        for option in (where if isinstance(where, list) else [where])
    ]
    return table[np.any(matches, axis=0)]


def absent_rois(rows: pd.DataFrame, where: Spec | list[Spec]) -> list[str]:
    """A claim about several ROIs cannot be judged by some of them."""
    named = [] if isinstance(where, list) else np.atleast_1d(where.get("roi", [])).tolist()
    return [roi for roi in named if roi not in set(rows["roi"])]


def span(values: Any) -> str:
    """Write an array's one value, or its range."""
    if values.dtype.kind == "i":
        return str(values.item())
    known = values[~np.isnan(values)]
    ends = [f"{x:.3f}" if x == 0 or abs(x) >= 1e-3 else f"{x:.0e}" for x in np.sort(known)]
    return " to ".join(dict.fromkeys(ends[:1] + ends[-1:])) or "undefined"
