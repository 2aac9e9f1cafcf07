"""The six cells of goal by uncertainty, and their 31 dichotomies."""

from functools import cache

import numpy as np
import pandas as pd

from taskgeom.geometry.dichotomies import list_dichotomies
from taskgeom.twostage.task import COINS, LIKELY

CELLS = [f"{goal}-{level}" for goal in COINS for level in LIKELY]


@cache
def dichotomies() -> pd.DataFrame:
    """Return ``dichotomy type``, and under each of CELLS its side, 0 or 1."""
    sides, types = list_dichotomies({"goal": len(COINS), "uncertainty": len(LIKELY)})
    names = [" ".join(np.array(CELLS)[side == 1]) for side in sides]
    return pd.DataFrame({"dichotomy": names, "type": types}).join(
        pd.DataFrame(sides, columns=CELLS)
    )
