"""Series of values in one panel: in rows, in columns, or as curves.

A panel may be drawn into several times. Its artists say, by their gid, what is there already.
"""

from collections.abc import Iterator
from itertools import count, product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import AutoLocator, NullLocator, ScalarFormatter

from taskgeom.plotting.intervals import GROUP_WIDTH, points
from taskgeom.plotting.looks import row_labels
from taskgeom.plotting.shown import Shown
from taskgeom.plotting.style import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PURPLE,
    SKY,
    VERMILION,
    headroom,
    short,
    star_column,
    stars,
)

COLOURS = (BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY, "black")
STYLES = [*product(zip(("-", "--", "-."), "os^", strict=True), COLOURS)]
MARKED_TIMES = 8  # with fewer, a line alone would suggest values between the bins
SERIES, CHANCE, MARKS = "series", "chance", "marks"
AXES = {"time": "Time", "size": "Number of features"}
PERSON: dict[str, Any] = {"alpha": 0.35, "markersize": 2, "markeredgewidth": 0, "zorder": 1.8}


class Series(NamedTuple):
    shown: Shown
    label: str
    colour: str
    line: str
    marker: str
    shift: float  # from its category's middle


def count_series(ax: Axes) -> int:
    """Say how many series a panel has."""
    return len(_lines(ax, SERIES))


def _lines(ax: Axes, kind: str) -> list[Any]:
    return [line for line in ax.lines if str(line.get_gid()).startswith(kind)]


def _series(ax: Axes, shown: Shown, by: str | None, prefix: str = "") -> Iterator[Series]:
    """Split the rows by a column, and give each part the panel's next style."""
    values, earlier = [*shown.rows[by].unique()] if by else [""], count_series(ax)
    if by == "target":  # so that the factors keep their colours from panel to panel
        values.sort(key=lambda target: target == "all")
    for at, value in enumerate(values):
        (line, marker), colour = STYLES[(earlier + at) % len(STYLES)]
        spread = GROUP_WIDTH * (at - (len(values) - 1) / 2) / len(values)
        shift = _free_shift(ax) if earlier else spread
        name = "" if (by, values) == ("target", ["all"]) else short(value).lstrip("_")
        label = ", ".join(filter(None, [prefix, name]))
        yield Series(
            shown.where(**{by: [value]}) if by else shown, label, colour, line, marker, shift
        )


def _free_shift(ax: Axes) -> float:
    """Return the place nearest to a category's middle that no series has."""
    taken = np.array([float(line.get_gid().split()[1]) for line in _lines(ax, SERIES)])
    shifts = (GROUP_WIDTH / 4 * side * step for step in count() for side in (1, -1))
    return next(shift for shift in shifts if np.abs(taken - shift).min() > GROUP_WIDTH / 7)


def _legend(ax: Axes, **place: Any) -> None:
    if 0 < len(labels := ax.get_legend_handles_labels()[1]) <= len(STYLES):
        below = {
            "loc": "upper center",
            "bbox_to_anchor": (0.5, -0.2),
            "ncols": 3 if sum(map(len, labels)) < 24 else 2,
        }
        ax.legend(**(place or below), columnspacing=1, frameon=False)


def in_rows(ax: Axes, shown: Shown, unit: str) -> None:
    """Draw a row for each measure and target, with the values along x."""
    names = [tick.get_text() for tick in ax.get_yticklabels()] if count_series(ax) else []
    keys = shown.rows[["measure", "target"]].drop_duplicates()
    # Long names may be shortened to the same label.
    labels = pd.Series(row_labels(keys), pd.MultiIndex.from_frame(keys))
    known, names = names, [*names, *labels[~labels.isin(names)]]
    fresh = iter(range(len(known), len(names)))
    places = labels.map(lambda label: known.index(label) if label in known else next(fresh))

    def heights(rows: pd.DataFrame) -> np.ndarray:
        return np.asarray(places[pd.MultiIndex.from_frame(rows[["measure", "target"]])])

    for part, label, colour, _, marker, shift in _series(ax, shown, shown.hue):
        rows, y = part.rows, heights(part.rows) + shift
        if "null_low" in rows:
            ax.hlines(y, rows["null_low"], rows["null_high"], GREY, linewidth=7, alpha=0.25)
        if part.people is not None:
            beside = heights(part.people) + shift + 0.12
            ax.plot(part.people["value"], beside, "o", color=colour, **PERSON)
        style: dict[str, Any] = {
            "markersize": 4,
            "zorder": 2.1,
            "label": label,
            "gid": f"{SERIES} {shift}",
        }
        points(
            ax, y, rows, colour, marker, column="value", horizontal=True, interval_width=1, **style
        )
        ax.plot(rows["chance"], y, "|", color=GREY, markersize=10, markeredgewidth=1)
        for at, value, p in zip(y, rows["value"], rows.reindex(columns=["p"])["p"], strict=True):
            text = "n/a" if pd.isna(value) else f"{value:z.2f}"
            place: dict[str, Any] = {"va": "center", "transform": ax.get_yaxis_transform()}
            ax.text(
                1.01, at, f"{text} {stars(p)}", color=colour if label or shift else None, **place
            )
    ax.update_datalim([(0, 0), (1, 0)] if shown.unit == "{}" else [(0, 0)])
    ax.margins(x=0.02)
    ax.set_yticks(range(len(names)), names)
    ax.set(xlabel=unit, ylim=(len(names) - 0.5, -0.5))
    _legend(ax, loc="center left", bbox_to_anchor=(1.12, 0.5))


def in_columns(ax: Axes, shown: Shown, unit: str, prefix: str = "") -> None:
    """Draw points along the categories of the column ``x``."""
    assert shown.x
    names = [tick.get_text() for tick in ax.get_xticklabels()] if count_series(ax) else []
    names = [*dict.fromkeys([*names, *map(str, shown.rows[shown.x])])]

    def places(rows: pd.DataFrame) -> np.ndarray:
        return np.array([names.index(str(name)) for name in rows[shown.x]])

    marks = []
    by = shown.hue or (None if shown.x == "target" else "target")
    for part, label, colour, _, marker, shift in _series(ax, shown, by, prefix):
        rows, x = part.rows, places(part.rows) + shift
        if "null_low" in rows:
            ax.vlines(x, rows["null_low"], rows["null_high"], GREY, linewidth=7, alpha=0.25)
        if part.people is not None:
            beside = places(part.people) + shift + 0.08
            ax.plot(beside, part.people["value"], "o", color=colour, **PERSON)
        style: dict[str, Any] = {"markersize": 4, "label": label, "gid": f"{SERIES} {shift}"}
        points(ax, x, rows, colour, marker, column="value", interval_width=1, **style)
        ax.hlines(rows["chance"], x - 0.2, x + 0.2, GREY, "dotted", linewidth=0.8)
        marks += [*zip(x, rows["p"], strict=True)] if "p" in rows else []
    if any(p < 0.05 for _, p in marks):
        headroom(ax, 0.1)
    for x, p in marks:
        star_column(ax, x, p)
    slanted: dict[str, Any] = {"rotation": 30, "ha": "right"} if sum(map(len, names)) > 36 else {}
    ax.set_xticks(range(len(names)), names, **slanted)
    ax.set(xlabel=shown.x.capitalize(), ylabel=unit, xlim=(-0.5, len(names) - 0.5))
    _legend(ax)


def curves(ax: Axes, shown: Shown, unit: str, prefix: str = "") -> None:
    """Draw curves along the column ``x``, with a row of dots above each where it is significant."""
    x = shown.x
    assert x
    for part, label, colour, line, _, _ in _series(ax, shown, shown.hue or "target", prefix):
        curve = part.rows if x == "time" else part.rows.sort_values(x)
        # A value between two gaps would not show as a line.
        marker = "o" if len(curve) < MARKED_TIMES or curve["value"].isna().any() else ""
        ax.plot(
            curve[x], curve["value"], marker + line, color=colour, label=label, gid=f"{SERIES} 0"
        )
        if "low" in curve:
            ax.fill_between(curve[x], curve["low"], curve["high"], color=colour, alpha=0.15, lw=0)
        if part.people is not None:
            ax.plot(part.people[x], part.people["value"], "o", color=colour, **PERSON)
        ax.plot(curve[x], curve["chance"], linewidth=0.8, gid=f"{CHANCE} {colour}")
        if "p_corrected" in curve and (x == "time" or part.people is not None or "q" in curve):
            marked, row = curve[x][curve["p_corrected"] <= 0.05], len(_lines(ax, MARKS))
            heights, place = np.full(len(marked), 0.98 - 0.025 * row), ax.get_xaxis_transform()
            ax.plot(marked, heights, ".", color=colour, markersize=3, transform=place, gid=MARKS)
    if "null_low" in shown.rows:
        _null_bands(ax, shown.rows, x)
    _mark_chances(ax)
    if x == "size":
        ax.set_xscale("log")
        ax.set_xticks(shown.rows[x].unique())
        ax.xaxis.set(major_formatter=ScalarFormatter(), minor_locator=NullLocator())
    if rows := len(_lines(ax, MARKS)):
        ax.yaxis.set_major_locator(AutoLocator())  # an earlier call has fixed the ticks
        ax.autoscale(axis="y")
        headroom(ax, min(0.5, 0.025 * (rows + 1)))
    ax.set(xlabel=AXES.get(x, x.capitalize()), ylabel=unit)
    _legend(ax)


def _mark_chances(ax: Axes) -> None:
    """One chance level is grey. Where the curves have several, each takes its curve's colour."""
    lines = _lines(ax, CHANCE)
    levels = np.concatenate([np.asarray(line.get_ydata(), float) for line in lines])
    common = len(lines) == 1 or np.ptp(np.nan_to_num(levels)) < 1e-9
    spans = set()
    for line in lines:
        span = tuple(line.get_xdata())
        line.set_linestyle("none" if common and span in spans else ":")
        line.set_color(GREY if common else line.get_gid().split()[1])
        spans.add(span)


def _null_bands(ax: Axes, rows: pd.DataFrame, x: str) -> None:
    """Draw one band for all curves that have about the same chance level."""
    levels = rows.groupby(["measure", "target"])["chance"].transform("mean").round(2)
    for _, alike in rows.groupby(levels):
        band = alike.groupby(x, sort=False).agg({"null_low": "min", "null_high": "max"})
        ax.fill_between(band.index, *band.to_numpy().T, color=GREY, alpha=0.18, lw=0)
