"""Means and t-tests across participants or networks. All tests are two-tailed."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtr, stdtrit  # scipy.stats would double most jobs' time

ROUNDING = 1e-8  # of a value, in a table with ten digits


def describe(table: pd.DataFrame, by: Sequence[str], column: str = "value") -> pd.DataFrame:
    """Return ``mean sd sem n`` of a column per group, in order of appearance."""
    groups = table.groupby(list(by), sort=False, dropna=False)[column]
    return groups.agg(mean="mean", sd="std", sem="sem", n="count").reset_index()


def critical_t(freedom: Any, level: float = 0.95) -> Any:
    """Return how many SEMs lie between a mean and either end of its confidence interval."""
    return -stdtrit(freedom, (1 - level) / 2)


def t_test(summary: pd.DataFrame, null: ArrayLike = 0.0) -> pd.DataFrame:
    """Add ``t p`` to the result of `describe`. ``null`` is the mean to test against.

    Values that are all equal, as at ceiling, have no t and no p.
    """
    excess = summary["mean"] - null
    t = (excess / summary["sem"]).where(summary["sem"] > ROUNDING * summary["mean"].abs())
    return summary.assign(t=t, p=2 * stdtr(summary["n"] - 1, -t.abs()))


def with_interval(summary: pd.DataFrame, prefix: str = "") -> pd.DataFrame:
    """Add ``low high``, the mean's 95% t interval, to ``mean sem n``. Their names take a prefix."""
    margin = summary["sem"] * critical_t(summary["n"] - 1)
    ends = {"low": summary["mean"] - margin, "high": summary["mean"] + margin}
    return summary.assign(**{prefix + name: end for name, end in ends.items()})


def estimate(table: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    """Return `describe` and `t_test` against 0, with the mean's interval."""
    return with_interval(t_test(describe(table, by)))


def difference(
    table: pd.DataFrame, column: str, pair: tuple[str, str], values: Sequence[str] = ("value",)
) -> pd.DataFrame:
    """Subtract the ``values`` of rows that differ only in ``column``, which becomes ``A - B``.

    A row without a partner gives NaN.
    """
    indexed = table.set_index([column, *table.columns.drop([column, *values])])
    first, second = pair
    rows = (indexed.xs(first) - indexed.xs(second)).reset_index()
    return rows.assign(**{column: f"{first} - {second}"})


def with_differences(table: pd.DataFrame, column: str, *pairs: tuple[str, str]) -> pd.DataFrame:
    """Add each known `difference` between two levels of a ``column`` that the table has."""
    differences = [
        difference(table, column, pair).dropna(subset="value")
        for pair in pairs
        if {*pair} <= set(table[column])
    ]
    return pd.concat([table, *differences], ignore_index=True)


def fdr(p: ArrayLike) -> NDArray[np.float64]:
    """Return Benjamini-Hochberg q-values. A missing p stays missing and is no test."""
    q = np.array(p, dtype=np.float64)
    tests = np.count_nonzero(~np.isnan(q))
    largest_first = np.argsort(q)[:tests][::-1]
    q[largest_first] = np.minimum.accumulate(q[largest_first] * (tests / np.arange(tests, 0, -1)))
    return q


def paired_t(pairs: pd.DataFrame, first: str, second: str, by: Sequence[str]) -> pd.DataFrame:
    """Return, per group, `describe` and `t_test` of one column less another. A row is a pair."""
    return t_test(describe(pairs.assign(value=pairs[first] - pairs[second]), by))


def welch_t(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    """Return ``mean sem n t p low high`` of one `describe` less another, of other cases."""
    mean, sem = first["mean"] - second["mean"], np.hypot(first["sem"], second["sem"])
    freedom = sem**4 / sum(side["sem"] ** 4 / (side["n"] - 1) for side in (first, second))
    tested = with_interval(t_test(pd.DataFrame({"mean": mean, "sem": sem, "n": freedom + 1})))
    return tested.assign(n=first["n"] + second["n"])
