"""From a user's table to the rows that a figure shows: a participant's, a group's or a test's."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from taskgeom.analysis.contrasts import compare_tables, with_one_spelling, without_scarce_values
from taskgeom.analysis.measures import Null, names_where
from taskgeom.errors import InputError, suggestion
from taskgeom.plotting.style import STARS
from taskgeom.stats.group import describe, with_interval

ALONG = ("time", "size")  # what makes the x-axis, unless that is named
SUBJECT = "subject"
CAPTIONS = {  # by the column that asks for each
    "low": "Lines or bands around a value: its 95% interval.",
    "null_low": "Grey: the central 95% of the null.",
    "p": f"Stars: one-tailed permutation test, uncorrected p {STARS}.",
    "p_corrected": "Dots: p ≤ 0.05, one-tailed and corrected over times by the maximum statistic.",
}
BY_T_TEST = {
    "p": f"Stars: two-tailed t-test, Benjamini-Hochberg q {STARS}.",
    "p_corrected": "Dots at the top: two-tailed t-test, Benjamini-Hochberg q ≤ 0.05.",
}
BY_RESAMPLING = {
    "p": f"Stars: two-tailed test over neurons, uncorrected p {STARS}.",
    "p_corrected": "Dots: p ≤ 0.05, two-tailed over neurons and corrected over times.",
}


class Shown(NamedTuple):
    """``rows`` have ``measure target value chance``, and any ``low high p p_corrected``."""

    rows: pd.DataFrame
    x: str | None
    hue: str | None
    captions: dict[str, str]
    people: pd.DataFrame | None = None  # behind a group's means
    unit: str = "{}"  # what the measure's unit becomes

    def where(self, **values: Any) -> "Shown":
        """Keep the rows, and the people, that have one of these values in each column."""

        def chosen(table: pd.DataFrame) -> pd.DataFrame:
            return table[table[[*values]].isin(values).all(axis=1)]

        people = None if self.people is None else chosen(self.people)
        return self._replace(rows=chosen(self.rows), people=people)


def to_show(table: pd.DataFrame, x: str | None, hue: str | None) -> Shown:
    """Choose the axis, and turn a group or a test into values with their chance levels."""
    table, unit, captions = table.reset_index(drop=True), "{}", CAPTIONS
    if "value" not in table:
        table, unit, captions = _of_test(table)
        hue = hue or ("pair" if "pair" in table and table["pair"].nunique() > 1 else None)
    for name in filter(None, (x, hue)):
        if name not in table:
            raise InputError(f"The table has no column {name}. {suggestion(name, map(str, table))}")
    table = _in_order_of_time(table, keep="time" in (x, hue))
    x = x or next((n for n in ALONG if n in table and n != hue and table[n].nunique() > 1), None)
    x = x or ("time" if "test_time" in table else None)
    if not hue and x != "size" and "size" in table and table["size"].nunique() > 1:
        hue = "size"
    named = ("measure", "target", x, hue, *(("time", "test_time") if "test_time" in table else ()))
    keys = [*dict.fromkeys(filter(None, named))]
    grouped = SUBJECT in table and SUBJECT not in keys and table[SUBJECT].nunique() > 1
    if table.duplicated([*keys, SUBJECT] if grouped else keys).any():
        raise InputError(
            "The table has several rows for one value. Name the column that tells them apart as "
            "hue or x, or choose some rows. A column subject makes them a group."
        )
    if not grouped:
        if "sd" in table and "low" not in table:
            table = table.assign(low=table.eval("value - sd"), high=table.eval("value + sd"))
            captions = captions | {"low": "Lines or bands around a value: its SD between subsets."}
        return Shown(table, x, hue, captions, unit=unit)
    table = with_one_spelling(table, keys[2:])
    count = table[SUBJECT].nunique()
    note = f"The mean of {count} subjects with its 95% t interval, and a small dot for each."
    return Shown(_of_group(table, keys), x, hue, BY_T_TEST | {"low": note}, people=table)


def _of_group(table: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    means = with_interval(describe(without_scarce_values(table, keys), keys))
    chance = describe(table, keys, "chance")["mean"]
    tests = compare_tables(table, by=keys[2:])["q"].to_numpy()
    return means.assign(value=means["mean"], chance=chance, p=tests, p_corrected=tests).drop(
        columns="sd"
    )


def _of_test(tests: pd.DataFrame) -> tuple[pd.DataFrame, str, dict[str, str]]:
    """Take the result of `compare` or `compare_populations`."""
    rows, captions = tests.assign(value=tests["mean"], chance=0.0), CAPTIONS | BY_RESAMPLING
    if "q" in tests:
        rows, captions = rows.assign(p=rows["q"], p_corrected=rows["q"]), CAPTIONS | BY_T_TEST
    if "first" not in tests:
        untested = rows["measure"].isin(names_where(lambda measure: measure.null is Null.NONE))
        return rows.assign(chance=np.where(untested, np.nan, 0.0)), "{} − chance", captions
    pair = rows["first"].astype("str") + " − " + rows["second"].astype("str")
    if "target" not in rows:  # which is what was compared
        return rows.assign(target=pair), "{}, difference", captions
    unit = (
        "{}, difference"
        if pair.nunique() > 1
        else "{}\n" + pair.iloc[0].replace("{", "{{").replace("}", "}}")
    )
    return rows.assign(pair=pair), unit, captions


def _in_order_of_time(table: pd.DataFrame, keep: bool) -> pd.DataFrame:
    """Make times numbers where they can be, and sort by them. A single time needs no axis."""
    if "time" not in table:
        return table
    times = [*table.columns.intersection(["time", "test_time"])]
    if (table[times].nunique() == 1).all() and not keep:
        return table.drop(columns=[*times, "p_corrected"], errors="ignore")
    table = table.assign(**{name: [*map(_as_number, table[name])] for name in times})
    if not pd.api.types.is_numeric_dtype(table["time"]):  # names, in the order that they were given
        return table
    return table.sort_values(times, kind="stable")


def _as_number(time: Any) -> Any:
    time = time.mid if isinstance(time, pd.Interval) else time
    return time.total_seconds() if isinstance(time, pd.Timedelta) else time
