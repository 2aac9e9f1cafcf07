"""Tests of a group's geometry: against chance, or between regions, conditions or groups."""

import logging
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from taskgeom.analysis.ceiling import CEILINGS, noise_ceiling
from taskgeom.analysis.measures import (
    names_where,
    not_comparable,
    one_in_levels,
    untested_in_groups,
)
from taskgeom.errors import InputError, listing, suggestion
from taskgeom.io.matching import matched
from taskgeom.stats.group import describe, estimate, fdr, paired_t, welch_t, with_interval

log = logging.getLogger(__name__)

FAMILY = ["measure", "target"]
# Columns of numbers that label a row, and are no results.
NUMBERED = ("time", "test_time", "parcel", "size")
MAX_LEVELS = 100
# The share of participants who must have a corrected value. If fewer do, they are those whose noise
# happened to look like a code, and their mean is biased.
MOST = 0.8


def stacked(results: Any, subject: str = "subject") -> Any:
    """Put a dict of participants' results into one table, with any noise ceiling. A table stays."""
    if not isinstance(results, Mapping) or not results:
        return results
    tables = {
        name: result if isinstance(result, Mapping) else {"geometry": result}
        for name, result in results.items()
    }
    if odd := [n for n, own in tables.items() if not isinstance(own.get("geometry"), pd.DataFrame)]:
        raise InputError(
            f"The {subject} {odd[0]} has no result of measure_geometry. Give each one."
        )

    def joined(kind: str) -> pd.DataFrame:
        parts = [own[kind].assign(**{subject: name}) for name, own in tables.items()]
        return pd.concat(parts, ignore_index=True)

    table = joined("geometry")
    if "rsa" in {*table["measure"]} and all("distances" in own for own in tables.values()):
        return pd.concat([table, noise_ceiling(joined("distances"), subject)], ignore_index=True)
    return table


def compare_tables(
    table: pd.DataFrame,
    between: str | None = None,
    subject: str = "subject",
    by: str | Sequence[str] | None = None,
) -> pd.DataFrame:
    """Do what `comparing.compare` does with the participants' tables, one below the other."""
    table = with_one_spelling(table, [subject, between, *NUMBERED])
    keys = _keys(table, between, subject, by)
    table = with_one_spelling(table, [name for name in keys if name not in FAMILY])
    if between is None:
        tests = _against_chance(table, keys)
    else:
        tests = _between(table, keys, between, subject)
        keys += ["first", "second"]
    tests["q"] = tests.groupby([name for name in FAMILY if name in keys])["p"].transform(fdr)
    return tests[[*keys, "mean", "low", "high", "n", "t", "p", "q"]]


def without_scarce_values(table: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Blank the corrected values of each group of rows in which fewer than MOST have one."""
    known = table.assign(value=table["value"].notna()).groupby(keys, dropna=False)["value"]
    scarce = (known.transform("mean") < MOST).to_numpy() & _is_corrected(table)
    return table.assign(value=table["value"].mask(scarce))


def require_same_levels(table: pd.DataFrame, keys: list[str], who: str, fix: str) -> None:
    """Refuse to pool accuracies whose chance levels differ. ``who`` is the column to blame."""
    rows = table[_is_by_levels(table) & table["value"].notna()]
    differ = rows.groupby(keys, dropna=False)["chance"].transform("std") > 1e-6
    for _, alike in rows[differ].groupby(keys, dropna=False, sort=False):
        usual = alike["chance"].mode().min()
        odd = alike[(alike["chance"] - usual).abs() > 1e-6]
        raise InputError(
            f"{odd['target'].iloc[0]} has {1 / odd['chance'].iloc[0]:.0f} levels in {who} "
            f"{listing(odd[who].astype(str).unique())} and {1 / usual:.0f} in the rest, so their "
            f"accuracies have different chance levels. {fix}"
        )


def _is_by_levels(table: pd.DataFrame) -> pd.Series:
    return table["measure"].isin(names_where(lambda measure: measure.chance is one_in_levels))


def _is_corrected(table: pd.DataFrame) -> np.ndarray:
    corrected = names_where(lambda measure: measure.corrected is not None)
    return np.asarray(table["measure"].isin(corrected))


def tested(table: pd.DataFrame) -> pd.Series:
    """Return what a group's test holds against 0: the statistic, or else the value less chance."""
    excess = table["value"] - table["chance"]
    return table["statistic"].fillna(excess) if "statistic" in table else excess


def _against_chance(table: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    tests = estimate(table.assign(value=tested(table)), keys)
    # Where there is no chance level, the mean is that of the values themselves.
    table = without_scarce_values(table, keys)
    means = estimate(table.assign(value=table["value"] - table["chance"].fillna(0)), keys)
    untested = means["measure"].isin(untested_in_groups()) | means["target"].isin(CEILINGS)
    return means.assign(
        n=tests["n"].mask(untested, means["n"]),
        t=tests["t"].mask(untested),
        p=tests["p"].mask(untested),
    )


def _between(table: pd.DataFrame, keys: list[str], between: str, subject: str) -> pd.DataFrame:
    """Test each two values of a column against each other."""
    if not 2 <= (count := table[between].nunique()) <= MAX_LEVELS:
        raise InputError(
            f"{between} has {count} different values. Give a column with 2 to {MAX_LEVELS}."
        )
    fix = "Measure the same levels in all, with where."
    if between == "target":  # factors differ in their levels, so only some accuracies compare
        require_same_levels(table, [*keys, between], subject, fix)
        levels = (1 / table["chance"].where(_is_by_levels(table))).round().fillna(0)
        table, keys = table.assign(levels=levels), [*keys, "levels"]
    else:
        shared = table.groupby(keys, dropna=False)[between].transform("nunique") > 1
        require_same_levels(table[shared], keys, between, fix)
    # A corrected value is the same in any number of features, and its chance level may not be.
    chance = table["chance"].mask(_is_corrected(table), 0).fillna(0)
    sides = dict(iter(table.assign(value=table["value"] - chance).groupby(between, sort=False)))
    contrasts = [
        _contrast(sides[a], sides[b], keys, subject).assign(first=a, second=b)
        for a, b in combinations(sides, 2)
        if {a, b} != {*CEILINGS}
    ]
    if all(contrast.empty for contrast in contrasts):
        raise InputError(
            f"No two values of {between} have a measure in common to compare. Accuracies need the "
            "same number of levels."
        )
    tests = pd.concat(contrasts, ignore_index=True)
    tests.loc[tests["measure"].isin(not_comparable()), ["low", "high", "t", "p"]] = np.nan
    return tests


def _contrast(
    first: pd.DataFrame, second: pd.DataFrame, keys: list[str], subject: str
) -> pd.DataFrame:
    first, second = (without_scarce_values(side, keys) for side in (first, second))
    ours, theirs = set(first[subject]), set(second[subject])
    # The two may have no row in common, as a model and a factor's CCGP do not.
    if first[keys].merge(second[keys].drop_duplicates()).empty:
        return pd.DataFrame()
    if not ours & theirs:
        first, second = (describe(side, keys).set_index(keys) for side in (first, second))
        return welch_t(*first.align(second, "inner", axis=0)).reset_index()
    if lone := sorted(map(str, ours ^ theirs)):
        log.warning("Left out of a paired test, for lack of one side: %s.", listing(lone))
    pairs = first.merge(second, on=[*keys, subject])
    return with_interval(paired_t(pairs, "value_x", "value_y", keys))


def with_one_spelling(table: pd.DataFrame, names: Sequence[str | None]) -> pd.DataFrame:
    """Make values of these columns equal where they mean the same, as 0.3 and 0.1 + 0.2 do."""
    if not isinstance(table, pd.DataFrame) or table.empty:
        raise InputError(
            "compare takes a DataFrame with rows. Stack the tables with pandas.concat, or give a "
            "dict of them."
        )
    table = table.reset_index(drop=True)
    for name in table.columns.intersection(names):
        table[name] = matched(table[name], str(name))
    return table


def _keys(
    table: pd.DataFrame, between: str | None, subject: str, by: str | Sequence[str] | None
) -> list[str]:
    """Name the columns that say what is tested, and refuse a table that they do not tell apart."""
    given = [by] if isinstance(by, str) else [*(by or [])]
    sides = [subject, between] if between else [subject]
    for name in (*FAMILY, "value", "chance", *sides, *given):
        if name not in table:
            raise InputError(f"The table has no column {name}. {suggestion(name, map(str, table))}")
    if between == "measure":
        raise InputError(
            "Measures have different units and chance levels, so they are not compared."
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
