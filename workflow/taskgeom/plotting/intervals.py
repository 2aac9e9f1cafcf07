"""Estimates with their intervals, in rows, as curves, or side by side for each ROI."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.typing import ColorType

from taskgeom.plotting.style import (
    BLUE,
    GREY,
    chance_line,
)

Series = Mapping[str, tuple[str, str]]  # a table's name for each bar of a group: its label, colour
GROUP_WIDTH = 0.8

MARKERS = "os^Dv"
PLANTED = {"factorised": "F", "compressed": "C", "nonlinear": "N", "none": "–"}


def analysed(rois: pd.DataFrame) -> pd.DataFrame:
    """Drop the notes on masks that the analyses did not use."""
    return rois.assign(note=rois["note"].where(rois["applied"]))


def roi_labels(rois: pd.DataFrame) -> dict[str, str]:
    """Return each ROI's label, with a dagger for a note, and the mark of any planted code."""
    marks = rois["planted"].map({name: f"\n({mark})" for name, mark in PLANTED.items()}).fillna("")
    labels = rois["roi"] + np.where(rois["note"].isna(), "", "†") + marks.astype(str)
    return dict(zip(rois["roi"], labels, strict=True))


def footnotes(rois: pd.DataFrame) -> str:
    """Return what explains the daggers and marks of `roi_labels`."""
    notes = [f" †{row.roi} is {row.note}." for row in rois.dropna(subset="note").itertuples()]
    key = ", ".join(f"({mark}) {name}" for name, mark in PLANTED.items())
    return "".join(notes) + (f" The planted code: {key}." if rois["planted"].notna().any() else "")


def slots(ax: Axes, rois: pd.DataFrame, series: Series) -> tuple[dict[str, pd.Series], float]:
    """Label the ROIs, and return each series' bar positions, by ROI, and the bars' width."""
    labels, width = roi_labels(rois), GROUP_WIDTH / len(series)
    ax.set_xticks(
        range(len(labels)), labels.values(), rotation=0 if len("".join(labels)) < 38 else 30
    )
    centres = pd.Series(range(len(labels)), index=list(labels))
    return {
        key: centres + width * (i - (len(series) - 1) / 2) for i, key in enumerate(series)
    }, width


def interval_rows(
    ax: Axes, table: pd.DataFrame, column: str, labels: Mapping[str, str], unit: str
) -> pd.DataFrame:
    """Draw a row per label of the table's index, and return the table's rows in that order."""
    rows, y = table.reindex(list(labels)), range(len(labels))
    ax.hlines(y, rows["low"], rows["high"], BLUE, lw=0.8)
    ax.plot(rows[column], y, "o", color=BLUE, markersize=3.5)
    ax.axvline(0, color=GREY, linestyle=(0, (1, 2)), linewidth=0.8)
    ax.set_yticks(y, labels.values())
    ax.set(xlabel=unit, ylim=(len(labels) - 0.5, -0.5))
    return rows


def band(
    ax: Axes, rows: pd.DataFrame, order: Sequence[str], colour: ColorType, **style: Any
) -> None:
    """Draw the means of a table's index as a curve, in an order, with their band."""
    own, x = rows.reindex(list(order)), range(len(order))
    ax.plot(x, own["mean"], color=colour, **style)
    ax.fill_between(x, own["low"], own["high"], color=colour, alpha=0.2, linewidth=0)


def side_by_side(
    ax: Axes,
    table: pd.DataFrame,
    along: str,
    labels: Mapping[Any, str],
    by: str,
    series: Mapping[str, tuple[str, str, str]],
    **style: Any,
) -> None:
    """Draw ``mean low high`` for each of the column ``along``'s ``labels``.

    ``series`` gives each value of the column ``by`` its label, colour and marker. A ``shift`` among
    the markers' ``style`` moves them all sideways.
    """
    width, shift = GROUP_WIDTH / len(series), style.pop("shift", 0)
    for i, (key, (name, colour, marker)) in enumerate(series.items()):
        x = np.arange(len(labels)) + width * (i - (len(series) - 1) / 2) + shift
        rows = table[table[by] == key].set_index(along).reindex(list(labels))
        ax.vlines(x, rows["low"], rows["high"], colour, lw=0.8)
        ax.plot(x, rows["mean"], marker, color=colour, label=name, **style)
    ax.set_xticks(range(len(labels)), labels.values())
    ax.set_xlim(-0.5, len(labels) - 0.5)


def roi_intervals(
    ax: Axes, table: pd.DataFrame, rois: pd.DataFrame, by: str, series: Series, chance: float = 0
) -> None:
    """Draw a mean per ROI and value of the column ``by``."""
    marked = {key: (*series[key], marker) for key, marker in zip(series, MARKERS, strict=False)}
    side_by_side(ax, table, "roi", roi_labels(rois), by, marked)
    slots(ax, rois, series)
    chance_line(ax, chance)


def legend_below(ax: Axes, columns: int) -> None:
    """Put a panel's key under its tick labels."""
    place: dict[str, Any] = {"loc": "upper center", "bbox_to_anchor": (0.5, -0.22)}
    ax.legend(ncols=columns, columnspacing=0.8, handletextpad=0.1, **place)
