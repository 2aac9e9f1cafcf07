"""Estimates with their intervals, from the columns ``low`` and ``high``."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.typing import ColorType

from taskgeom.figures.regions import Series, slots
from taskgeom.figures.style import BLUE, GREY, chance_line

MARKERS = "os^Dv"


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


def roi_intervals(
    ax: Axes, table: pd.DataFrame, rois: pd.DataFrame, by: str, series: Series, chance: float = 0
) -> None:
    """Draw a mean per ROI and value of the column ``by``."""
    places, _ = slots(ax, rois, series)
    for (key, (name, colour)), marker in zip(series.items(), MARKERS, strict=False):
        x = places[key]
        rows = table[table[by] == key].set_index("roi").reindex(x.index)
        ax.vlines(x, rows["low"], rows["high"], colour, lw=0.8)
        ax.plot(x, rows["mean"], marker, color=colour, label=name)
    chance_line(ax, chance)
    ax.set_xlim(-0.5, len(rois) - 0.5)


def legend_below(ax: Axes, columns: int) -> None:
    """Put a panel's key under its tick labels."""
    place: dict[str, Any] = {"loc": "upper center", "bbox_to_anchor": (0.5, -0.22)}
    ax.legend(ncols=columns, columnspacing=0.8, handletextpad=0.1, **place)
