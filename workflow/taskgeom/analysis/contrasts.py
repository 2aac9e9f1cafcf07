"""Tests of a group's geometry: against chance, or between regions, conditions or groups."""

import logging
from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from taskgeom.analysis.measures import untested_in_groups
from taskgeom.errors import InputError, listing, nearest
from taskgeom.stats.group import describe, estimate, fdr, paired_t, welch_t, with_interval

log = logging.getLogger(__name__)

FAMILY = ["measure", "target"]
NUMBERED = ("time", "test_time", "parcel")  # numbers that say what a row is
MAX_LEVELS = 100


def compare(
    table: pd.DataFrame,
    between: str | None = None,
    subject: str = "subject",
    by: str | Sequence[str] | None = None,
) -> pd.DataFrame:
    """Test each measure across participants, by two-tailed t-tests of value less chance.

    Args:
        table: The participants' tables of `measure_geometry`, one below the other.
        between: A column, such as the region, a condition or a group of participants. Each two of
            its values are compared: in pairs if participants have both, and otherwise by Welch's
            test. Without it, the test is against chance, which dimensionality does not get.
        subject: The column that tells the participants apart.
        by: Further columns whose values are tested apart. By default ``time``, ``test_time``,
            ``parcel``, and each column of text that varies within a participant.

    Returns:
        ``measure target``, the columns of ``by``, and with ``between`` the ``first`` and ``second``
        of a pair. Then come the ``mean`` difference, its 95% interval ``low high``, ``n t p``, and
        ``q``, which is Benjamini and Hochberg's over all rows of one measure and target.

    Example:
        >>> import pandas as pd
        >>> from taskgeom import compare
        >>> rows = {"subject": [1, 2, 3] * 2, "roi": ["V1"] * 3 + ["OFC"] * 3, "chance": 0.5}
        >>> rows |= {"measure": "ccgp", "target": "goal", "value": [0.7, 0.8, 0.9, 0.6, 0.6, 0.6]}
        >>> compare(pd.DataFrame(rows), between="roi")[["first", "second", "mean", "p"]].round(2)
          first second  mean     p
        0    V1    OFC   0.2  0.07
    """
    keys = _keys(table, between, subject, by)
    excess = table.assign(value=table["value"] - table["chance"])
    if between is None:
        tests = estimate(excess, keys)
        tests.loc[tests["measure"].isin(untested_in_groups()), ["t", "p"]] = np.nan
    else:
        levels = dict(iter(excess.groupby(between, sort=False)))
        if not 2 <= len(levels) <= MAX_LEVELS:
            raise InputError(
                f"{between} has {len(levels)} different values. Give a column with 2 to "
                f"{MAX_LEVELS}."
            )
        tests = pd.concat(
            [
                _contrast(levels[a], levels[b], keys, subject).assign(first=a, second=b)
                for a, b in combinations(levels, 2)
            ],
            ignore_index=True,
        )
        keys += ["first", "second"]
    tests["q"] = tests.groupby(FAMILY)["p"].transform(fdr)
    return tests[[*keys, "mean", "low", "high", "n", "t", "p", "q"]]


def _contrast(
    first: pd.DataFrame, second: pd.DataFrame, keys: list[str], subject: str
) -> pd.DataFrame:
    ours, theirs = set(first[subject]), set(second[subject])
    if not ours & theirs:
        first, second = (describe(side, keys).set_index(keys) for side in (first, second))
        return welch_t(*first.align(second, "inner", axis=0)).reset_index()
    if lone := sorted(map(str, ours ^ theirs)):
        log.warning("Left out of a paired test, for lack of one side: %s.", listing(lone))
    pairs = first.merge(second, on=[*keys, subject])
    return with_interval(paired_t(pairs, "value_x", "value_y", keys))


def _keys(
    table: pd.DataFrame, between: str | None, subject: str, by: str | Sequence[str] | None
) -> list[str]:
    """Name the columns that say what is tested, and refuse a table that they do not tell apart."""
    if not isinstance(table, pd.DataFrame) or table.empty:
        raise InputError(
            "compare takes a DataFrame with rows. Stack the tables with pandas.concat."
        )
    given = [by] if isinstance(by, str) else [*(by or [])]
    sides = [subject, between] if between else [subject]
    for name in (*FAMILY, "value", "chance", *sides, *given):
        if name not in table:
            raise InputError(
                f"The table has no column {name}. The nearest is {nearest(name, map(str, table))}."
            )
    if table[sides].isna().any(axis=None):
        raise InputError(f"Some rows lack their {' or '.join(sides)}. Fill them in, or drop them.")
    if by is None:
        texts = [
            name
            for name in table
            if name in NUMBERED or not pd.api.types.is_numeric_dtype(table[name])
        ]
        varies = (
            table[texts].groupby([table[name].to_numpy() for name in sides]).nunique().max() > 1
        )
        given = [name for name in texts if varies[name]]
    keys = [name for name in dict.fromkeys([*FAMILY, *given]) if name not in sides]
    if table.duplicated([*keys, *sides]).any():
        raise InputError(
            f"A {subject} has several rows for one {', '.join(keys)}. Average them, or name the "
            "column that tells them apart as by."
        )
    return keys
