"""Estimates with their intervals, as points, in rows, as curves, or side by side."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.typing import ColorType
from numpy.typing import ArrayLike

from taskgeom.plotting.style import BLUE, GREY

GROUP_WIDTH = 0.8
MARKERS = "os^Dv"


def points(
    ax: Axes,
    places: ArrayLike,
    rows: pd.DataFrame,
    colour: ColorType,
    marker: str = "o",
    *,
    column: str = "mean",
    horizontal: bool = False,
    interval_width: float = 0.8,
    **style: Any,
) -> None:
    """Draw each row's ``column`` as a point, on a line from any ``low`` to its ``high``.

    ``places`` are along x, or along y if the lines are ``horizontal``. ``marker`` is a format of
    Matplotlib's, so that "o-" joins the points.
    """
    if "low" in rows:
        lines = ax.hlines if horizontal else ax.vlines
        lines(places, rows["low"], rows["high"], colour, linewidth=interval_width)
    x, y = (rows[column], places) if horizontal else (places, rows[column])
    ax.plot(x, y, marker, color=colour, **style)


def interval_rows(
    ax: Axes, table: pd.DataFrame, column: str, labels: Mapping[str, str], unit: str
) -> pd.DataFrame:
    """Draw a row per label of the table's index, and return the table's rows in that order."""
    rows, y = table.reindex(list(labels)), range(len(labels))
    points(ax, y, rows, BLUE, column=column, horizontal=True, markersize=3.5)
    ax.axvline(0, color=GREY, linestyle=(0, (1, 2)), linewidth=0.8)
    ax.set_yticks(y, labels.values())
    ax.set(xlabel=unit, ylim=(len(labels) - 0.5, -0.5))
    return rows


def band(
    ax: Axes, rows: pd.DataFrame, order: Sequence[str], colour: ColorType, **style: Any
) -> None:
    """Draw the means of a table's index as a curve, in an order, with their band."""
    ordered, x = rows.reindex(list(order)), range(len(order))
    ax.plot(x, ordered["mean"], color=colour, **style)
    ax.fill_between(x, ordered["low"], ordered["high"], color=colour, alpha=0.2, linewidth=0)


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
        points(ax, x, rows, colour, marker, label=name, **style)
    ax.set_xticks(range(len(labels)), labels.values())
    ax.set_xlim(-0.5, len(labels) - 0.5)


def legend_below(ax: Axes, columns: int) -> None:
    """Put a panel's key under its tick labels."""
    place: dict[str, Any] = {"loc": "upper center", "bbox_to_anchor": (0.5, -0.22)}
    ax.legend(ncols=columns, columnspacing=0.8, handletextpad=0.1, **place)
