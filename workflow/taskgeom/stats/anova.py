"""Repeated-measures ANOVAs, by pingouin.

pingouin is under the GPL, so no other module imports it. It takes seconds to load, and so loads
only when there is something to test. Too few cases, or effects that never vary, give NaN.
"""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd

from taskgeom.stats.group import ROUNDING


@contextmanager
def _pingouin() -> Iterator[Any]:
    import pingouin

    # It also computes power and intervals, which we do not use, and warns of them in small samples.
    with warnings.catch_warnings(action="ignore"):
        yield pingouin


def one_way(values: pd.DataFrame) -> dict[str, float]:
    """Return ``F p`` for (subjects, levels), with the Greenhouse-Geisser correction."""
    values = values.dropna()
    if len(values) < 3 or values.diff(axis=1).std().max() <= ROUNDING * values.abs().max(axis=None):
        return {"F": np.nan, "p": np.nan}
    with _pingouin() as pingouin:
        test = pingouin.rm_anova(values, correction=True).iloc[0]
    return {"F": test["F"], "p": test.get("p_GG_corr", np.nan)}


def two_way(table: pd.DataFrame, factors: list[str]) -> pd.DataFrame:
    """Return ``F p partial_eta2 n``, indexed by the two factors and ``interaction``.

    ``table`` has ``subject``, ``value`` and the factors. A subject who lacks a value is left out.
    """
    complete = table[table["value"].notna().groupby(table["subject"]).transform("all")]
    effects, n = [*factors, "interaction"], complete["subject"].nunique()
    result = pd.DataFrame(np.nan, effects, ["F", "p", "partial_eta2"])
    if n > 1 and complete["value"].nunique() > 1:
        with _pingouin() as pingouin:
            test = pingouin.rm_anova(complete, "value", factors, "subject", effsize="np2")
        result[:] = test[["F", "p_unc", "np2"]].to_numpy()
        result[~result["F"].abs().lt(ROUNDING**-1.5)] = np.nan  # the same effect in everyone
    return result.assign(n=n)
