"""Tests on repeated measures, by pingouin and statsmodels. All are two-tailed.

pingouin is under the GPL, so no other module imports it. It takes seconds to load, and so loads
only when there is something to test. Too few cases, or values that never vary, give NaN.
"""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd


@contextmanager
def _pingouin() -> Iterator[Any]:
    import pingouin

    # It also computes power and intervals, which we do not use, and warns of them in small samples.
    with warnings.catch_warnings(action="ignore"):
        yield pingouin


def paired_t(pairs: pd.DataFrame) -> dict[str, float]:
    """Return ``difference sem n t p`` for the first column less the second, over complete rows."""
    first, second = pairs.dropna().to_numpy(float).T
    difference = pd.Series(first - second)
    result = {"difference": difference.mean(), "sem": difference.sem(), "n": len(difference)}
    if len(difference) < 2 or not difference.any():
        return result | {"t": np.nan, "p": np.nan}
    with _pingouin() as pingouin:
        test = pingouin.ttest(first, second, paired=True).iloc[0]
    return result | {"t": test["T"], "p": test["p_val"]}


def rank_correlation(x: pd.Series, y: pd.Series, method: str) -> tuple[float, float]:
    """Return the ``kendall`` or ``spearman`` correlation and its p, over complete pairs."""
    pairs = pd.concat([x, y], axis=1).dropna()
    if len(pairs) < 2 or pairs.nunique().min() < 2:
        return np.nan, np.nan
    with _pingouin() as pingouin:
        test = pingouin.corr(*pairs.to_numpy(float).T, method=method).iloc[0]
    return test["r"], test["p_val"]


def one_way(values: pd.DataFrame) -> dict[str, float]:
    """Return ``F p`` for (subjects, levels), with the Greenhouse-Geisser correction."""
    values = values.dropna()
    if len(values) < 3 or not values.diff(axis=1).any(axis=None):
        return {"F": np.nan, "p": np.nan}
    with _pingouin() as pingouin:
        test = pingouin.rm_anova(values, correction=True).iloc[0]
    return {"F": test["F"], "p": test.get("p_GG_corr", np.nan)}


def interaction(values: pd.DataFrame) -> dict[str, float]:
    """Return ``F p n`` for the interaction in (subjects, cells), with two levels of columns."""
    from statsmodels.stats.anova import AnovaRM

    values = values.dropna().rename_axis(index="subject", columns=["a", "b"])
    long = values.stack(["a", "b"]).reset_index(name="value")
    additive = sum(long.groupby(["subject", by])["value"].transform("mean") for by in "ab")
    residual = long["value"] - additive + long.groupby("subject")["value"].transform("mean")
    if len(values) < 2 or np.allclose(residual, 0, atol=1e-12):
        return {"F": np.nan, "p": np.nan, "n": len(values)}
    with np.errstate(divide="ignore"):  # a main effect may have no error at all
        test = AnovaRM(long, "value", "subject", ["a", "b"]).fit().anova_table.loc["a:b"]
    return {"F": test["F Value"], "p": test["Pr > F"], "n": len(values)}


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
    return result.assign(n=n)
