"""The figure that suits a table of `measure_geometry`, or of a group."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import cycle
from math import ceil
from string import ascii_lowercase
from typing import Any, NamedTuple, cast

import matplotlib as mpl
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from taskgeom.analysis.contrasts import stacked
from taskgeom.errors import InputError, listing
from taskgeom.plotting import neurons, series
from taskgeom.plotting.looks import SURROGATES, all_looks, look_of, row_labels, units_of_panel
from taskgeom.plotting.matrices import conditions_in_a_plane, share_matrix, time_matrix
from taskgeom.plotting.shown import Shown, to_show
from taskgeom.plotting.style import SETTINGS, canvas, panel, short

BEYOND_RANGE = (
    "An estimate that is corrected for noise scatters around the truth, so it can pass the end of "
    "its range, as here. Its interval then ends at it."
)
CHANCES = {  # by the panel that calls for each
    "Dimensionality": "For the trials' dimensionality, that is the value of independent features.",
    SURROGATES: "Against surrogates, it is the value of the code named after the |.",
}

# The two columns by which each table of details is known.
DETAILS = {"first": "second", "true": "predicted", "train": "test"}


class Panel(NamedTuple):
    title: str
    draw: Callable[..., None]  # takes the axes
    rows: int = 0  # if it has its values in rows
    unit: str | None = None  # if other series of that unit can join it


def plot_geometry(
    table: Any, ax: Axes | None = None, hue: str | None = None, x: str | None = None
) -> Figure:
    """Draw a result of `measure_geometry`, `compare` or `compare_populations`, or some of its rows.

    Each value is a point, with any interval and the band of its null. With ``time`` or ``size``
    there are curves, and with ``test_time`` a matrix for each target. With a column ``subject``, it
    is the group's mean and interval, beside each participant. Of the ``details``, ``confusion`` and
    ``conditions`` are matrices, and ``distances`` places the conditions in a plane; choose one time
    of those first. ``features`` shows the shares of variance, and ``trajectories`` the cells'
    paths.

    Args:
        table: The DataFrame. Of the dict that ``details`` give, ``geometry`` is drawn. A dict from
            participants to their results is drawn as a group.
        ax: Where to draw, if the rows fit into one panel. A further call takes new colours and
            joins the legend. By default, in a new figure of pyplot's.
        hue: A column, such as the region, whose values each get a colour.
        x: The column to draw along. Numbers give curves, and anything else gives points.

    Returns:
        The figure, to show or to save.

    Example:
        >>> import pandas as pd
        >>> from taskgeom import plot_geometry
        >>> rows = {"time": [0, 1], "value": [0.5, 0.9], "chance": 0.5}
        >>> figure = plot_geometry(pd.DataFrame(rows).assign(measure="decoding", target="hand"))
        >>> figure.axes[0].get_ylabel()
        'Balanced accuracy'
    """
    is_details = isinstance(table, Mapping) and "geometry" in table
    table = table["geometry"] if is_details else stacked(table)
    if ax is None:
        from matplotlib import pyplot  # which chooses a window system, and so is not for jobs

        with mpl.rc_context(SETTINGS | {"figure.dpi": 130}):
            return draw_geometry(table, pyplot.figure, hue, x)
    panels, _ = _panels(table, hue, x)
    units = {part.unit for part in panels}
    if len(panels) > 1 and (len(units) > 1 or None in units):
        raise InputError(
            f"These rows need {len(panels)} panels: {listing((p.title for p in panels), 3)}. Leave "
            "ax out, or choose rows, as with table.query(\"measure == 'decoding'\")."
        )
    taken = ax.get_xlabel() if panels[0].rows else ax.get_ylabel()
    known = {look.unit for look in all_looks().values()}
    if series.count_series(ax) and taken in known and panels[0].unit not in (None, taken):
        raise InputError(
            f"This ax shows {taken}, and these rows {panels[0].unit}. Take another ax."
        )
    alone = len(panels) == 1 and ax.get_title() in ("", panels[0].title)
    with mpl.rc_context({"text.parse_math": False}):
        for part in panels:
            part.draw(ax, **({} if alone or not part.unit else {"prefix": part.title}))
        ax.set_title(panels[0].title if alone else "", parse_math=False)
        for text in (*ax.get_xticklabels(), *ax.get_yticklabels()):  # made only when asked for
            text.set_parse_math(False)
    return cast(Figure, ax.get_figure(root=True))


def draw_geometry(
    geometry: pd.DataFrame,
    make: Callable[..., Figure] = Figure,
    hue: str | None = None,
    x: str | None = None,
) -> Figure:
    """Lay out the panels that a table needs, in a figure that ``make`` starts."""
    panels, caption = _panels(geometry, hue, x)
    if panels[0].rows:
        heights = [part.rows + 1 for part in panels]
        figure = canvas(0.4 + 0.31 * len(panels) + 0.19 * sum(heights), caption, make)
        axes = figure.subplots(len(panels), height_ratios=heights, squeeze=False)
    else:
        across = 2 if len(panels) == 4 else min(len(panels), 3)
        down = ceil(len(panels) / across)
        figure = canvas(0.3 + down * (2.3 if across > 1 else 3.5), caption, make)
        axes = figure.subplots(down, across, squeeze=False)
    for ax, letter, part in zip(axes.flat, cycle(ascii_lowercase), panels):
        part.draw(ax)
        letter = letter if 1 < len(panels) <= len(ascii_lowercase) else ""
        panel(ax, letter, part.title, geometry)
    for ax in axes.flat[len(panels) :]:
        ax.remove()
    return figure


def _panels(table: Any, hue: str | None, x: str | None) -> tuple[list[Panel], str]:
    """Return the panels and their caption."""
    columns = {*table} if isinstance(table, pd.DataFrame) and not table.empty else set()
    if {"measure", "value", "chance"} <= columns or {"measure", "mean", "p"} <= columns:
        shown = to_show(table, x, hue)
        panels = _along_x(shown) if shown.x else _in_rows(shown)
        return panels, _caption(shown, panels)
    if {"cell", "axis", "value"} <= columns:
        caption = "The cells' means in half of the trials, on the principal axes of the other half."
        return [Panel("Trajectories", partial(neurons.trajectories, rows=table))], caption
    if {"feature", "kept"} <= columns:
        return [Panel("Selectivity", partial(neurons.shares, rows=table))], "Free of noise."
    for down, across in DETAILS.items():
        if {down, across, "value"} <= columns:
            return _of_pairs(table, down, across), ""
    raise InputError(
        "plot_geometry takes the table of measure_geometry or of compare, or the details "
        "confusion, conditions, distances, features or trajectories, with at least one row."
    )


def _caption(shown: Shown, panels: list[Panel]) -> str:
    columns, notes = {*shown.rows.dropna(axis=1, how="all")}, []
    if any(not (part.rows or part.unit) for part in panels):  # a matrix
        noted, chance = columns & {"p_corrected"}, "White: chance."
    elif shown.x and _is_curve(shown):
        corrected = shown.x == "time" or shown.people is not None or "q" in columns
        noted, chance = columns - ({"p"} if corrected else {"p", "p_corrected"}), "Dotted: chance."
    else:
        noted, chance = (
            columns - {"p_corrected"},
            "Dotted: chance." if shown.x else "Ticks: chance.",
        )
        notes = [CHANCES[part.title] for part in panels if part.title in CHANCES]
    texts = [text for column, text in shown.captions.items() if column in noted]
    rows = shown.rows[["measure", "value"]].to_numpy()
    if shown.unit == "{}" and any(_is_beyond_range(*row) for row in rows):
        texts.append(BEYOND_RANGE)
    return " ".join([chance, *notes, *texts] if "chance" in columns else texts)


def _is_beyond_range(measure: str, value: float) -> bool:
    least, most = look_of(measure).range
    return round(value, 2) < least or round(value, 2) > most


def _is_curve(shown: Shown) -> bool:
    return shown.x == "time" or shown.rows[shown.x].dtype.kind in "iuf"


def _in_rows(shown: Shown) -> list[Panel]:
    titles = {name: look_of(name).panel for name in shown.rows["measure"].unique()}
    panels = []
    for title in dict.fromkeys(look.panel for look in all_looks().values()):
        if names := [name for name in titles if titles[name] == title]:
            part, unit = shown.where(measure=names), shown.unit.format(units_of_panel(title))
            draw = partial(series.in_rows, shown=part, unit=unit)
            panels.append(Panel(title, draw, rows=len(part.rows)))
    return panels


def _along_x(shown: Shown) -> list[Panel]:
    """Give each measure a panel, and each target too if the colours are for another column."""
    draw, panels = series.curves if _is_curve(shown) else series.in_columns, []
    rows = shown.rows
    crossed = rows.get("test_time", rows.get("time")) != rows.get("time")
    matrices = {*rows["measure"][crossed]} if "test_time" in rows else set()
    for name in rows["measure"].unique():
        look, part = look_of(name), shown.where(measure=[name])
        unit = shown.unit.format(look.unit)
        if name in matrices:
            for _, one in part.rows.groupby(["target", shown.hue or "measure"], sort=False):
                title = row_labels(one)[0] + (
                    f", {short(one[shown.hue].iloc[0])}" if shown.hue else ""
                )
                most = look.range[1] if shown.unit == "{}" else float("inf")
                panels.append(Panel(title, partial(time_matrix, rows=one, unit=unit, most=most)))
        elif shown.hue == "measure":
            one = part._replace(hue=None)
            panels.append(Panel(look.label, partial(draw, shown=one, unit=unit), unit=unit))
        elif shown.hue and "target" not in (shown.hue, shown.x):
            for target in part.rows["target"].unique():
                one = part.where(target=[target])
                title = row_labels(one.rows)[0]
                panels.append(Panel(title, partial(draw, shown=one, unit=unit), unit=unit))
        else:
            # Surrogates have shattering's label, which titles that measure's curves.
            title = SURROGATES if name == "surrogate" else look.label
            panels.append(Panel(title, partial(draw, shown=part, unit=unit), unit=unit))
    return _overlaid(panels) if shown.hue == "measure" else panels


def _overlaid(panels: list[Panel]) -> list[Panel]:
    """Put the panels that have one unit into one, with their titles in its legend."""

    def draw(ax: Axes, parts: list[Panel], prefix: str = "") -> None:
        for part in parts:
            part.draw(ax, prefix=part.title)

    units = dict.fromkeys(part.unit for part in panels if part.unit)
    shared = [
        Panel("", partial(draw, parts=[p for p in panels if p.unit == u]), unit=u) for u in units
    ]
    return [*shared, *(part for part in panels if not part.unit)]


def _of_pairs(table: pd.DataFrame, down: str, across: str) -> list[Panel]:
    if "time" in table and table["time"].nunique() > 1:
        raise InputError(
            "This table has several times. Choose one, as with table.query('time == 0')."
        )
    if down == "first":
        title = "The conditions, by their crossnobis distances"
        return [Panel(title, partial(conditions_in_a_plane, rows=table))]
    return [
        Panel(short(target), partial(share_matrix, rows=rows, down=down, across=across))
        for target, rows in table.groupby("target", sort=False)
    ]
