"""The figure that suits a table of `measure_geometry`."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import cycle, product
from string import ascii_lowercase
from typing import Any, cast

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from taskgeom.errors import InputError, listing
from taskgeom.plotting.matrices import conditions_in_a_plane, share_matrix, time_matrix
from taskgeom.plotting.style import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PURPLE,
    SETTINGS,
    SKY,
    STARS,
    VERMILION,
    canvas,
    headroom,
    panel,
    short,
    stars,
)

NAMES = {
    "decoding": "Decoding",
    "ccgp": "CCGP",
    "parallelism": "Parallelism",
    "shattering": "Shattering",
    "interaction": "Interaction",
    "effective_rank": "Effective rank",
    "participation_ratio": "Participation ratio",
    "participation_ratio_unsquared": "Participation ratio, unsquared",
    "surrogate": "Shattering",
    "confound": "From the confound",
    "balanced": "Balanced",
    "thinned": "Thinned",
}
DIMENSIONS = ["effective_rank", "participation_ratio", "participation_ratio_unsquared"]
PANELS = {  # a title, its axis, and its measures
    "Linear readout": ("Balanced accuracy", ["decoding", "ccgp", "shattering"]),
    "Shape of the code": ("Cosine, or share of variance", ["parallelism", "interaction"]),
    "Dimensionality": ("Dimensions", DIMENSIONS),
    "Against surrogates": ("Balanced accuracy", ["surrogate"]),
    "Audit of confounds": ("Balanced accuracy", ["confound", "balanced", "thinned"]),
}
COLOURS = (BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY, "black")
LINES = ("-", "--", "-.")
MARKED_TIMES = 8  # with fewer, a line alone would suggest values between the bins
CAPTIONS = {  # by the column that calls for each
    "low": "Lines or bands around a value: its 95% interval.",
    "null_low": "Grey: the central 95% of the null.",
    "p": f"Stars: one-tailed permutation test, uncorrected p {STARS}.",
    "p_corrected": "Dots: p ≤ 0.05, one-tailed and corrected over times by the maximum statistic.",
}
CHANCES = {  # by the panel that calls for each
    "Dimensionality": "For dimensionality, that is the value of independent features.",
    "Against surrogates": "Against surrogates, it is the value of the code named after the |.",
}

Panels = dict[str, Callable[[Axes], None]]  # by title


def unit_of(measure: str) -> str:
    """Return the label of a measure's axis."""
    units = {"parallelism": "Cosine", "interaction": "Share of variance"}
    return "Dimensions" if measure in DIMENSIONS else units.get(measure, "Balanced accuracy")


def row_labels(rows: pd.DataFrame) -> list[str]:
    """Name each row by its measure and target."""
    targets = (" | ".join(map(short, str(target).split(" | ", 1))) for target in rows["target"])
    return [
        NAMES[measure] if target == "all" else f"{NAMES[measure]}: {target}"
        for measure, target in zip(rows["measure"], targets, strict=True)
    ]


def plot_geometry(table: Any, ax: Axes | None = None) -> Figure:
    """Draw a table of `measure_geometry`, or any selection of its rows.

    Without times, each value is a point, with any interval and the band of its null. With ``time``
    there are curves, and with ``test_time`` a matrix for each target. Of the ``details``,
    ``confusion`` and ``conditions`` are matrices, and ``distances`` places the conditions in a
    plane, with a line between each two that differ in one factor. Choose one time of those first.

    Args:
        table: The DataFrame. Of the dict that ``details`` give, ``geometry`` is drawn.
        ax: Where to draw, if the rows need only one panel. By default, in a new figure of pyplot's.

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
    table = table["geometry"] if isinstance(table, Mapping) and "geometry" in table else table
    if ax is None:
        from matplotlib import pyplot  # which chooses a window system, and so is not for jobs

        with mpl.rc_context(SETTINGS | {"figure.dpi": 130}):
            return draw_geometry(table, pyplot.figure)
    if len(panels := _panels(table)) > 1:
        raise InputError(
            f"These rows need {len(panels)} panels: {listing(panels, 3)}. Leave ax out, or choose "
            "rows, as with table.query(\"measure == 'decoding'\")."
        )
    ((title, draw),) = panels.items()
    with mpl.rc_context({"text.parse_math": False}):
        draw(ax)
        ax.set_title(title)
    return cast(Figure, ax.get_figure(root=True))


def draw_geometry(geometry: pd.DataFrame, make: Callable[..., Figure] = Figure) -> Figure:
    """Lay out the panels that a table needs, in a figure that ``make`` starts."""
    panels, columns = _panels(geometry), geometry.dropna(axis=1, how="all").columns
    noted = columns.drop("p", errors="ignore") if "time" in columns else columns
    noted = noted.intersection(["p_corrected"]) if "test_time" in columns else noted
    caption = " ".join(text for column, text in CAPTIONS.items() if column in noted)
    if "chance" in columns and "time" not in columns:
        notes = [text for title, text in CHANCES.items() if title in panels]
        caption = " ".join(["Ticks: chance.", *notes, caption])
        heights = [len(_of_panel(geometry, title)) + 1 for title in panels]
        figure = canvas(0.4 + 0.5 * len(panels) + 0.19 * len(geometry), caption, make)
        axes = figure.subplots(len(panels), height_ratios=heights, squeeze=False)
    else:
        marked = "Dotted: chance. " if "test_time" not in columns else "White: chance. "
        across = min(len(panels), 3 if len(panels) != 4 else 2)
        down = -(-len(panels) // across)
        figure = canvas(
            0.3 + down * (2.3 if across > 1 else 3.5),
            marked * ("chance" in columns) + caption,
            make,
        )
        axes = figure.subplots(down, across, squeeze=False)
    for ax, letter, (title, draw) in zip(axes.flat, cycle(ascii_lowercase), panels.items()):
        draw(ax)
        panel(ax, letter if 1 < len(panels) <= len(ascii_lowercase) else "", title)
    for ax in axes.flat[len(panels) :]:
        ax.remove()
    return figure


def _of_panel(table: pd.DataFrame, title: str) -> pd.DataFrame:
    return table[table["measure"].isin(PANELS[title][1])]


def _panels(table: Any) -> Panels:
    kinds = {"first": "second", "true": "predicted", "train": "test", "chance": "measure"}
    kind = next(
        (
            own
            for own in kinds
            if isinstance(table, pd.DataFrame) and {own, kinds[own], "value"} <= {*table}
        ),
        None,
    )
    if kind is None or table.empty:
        raise InputError(
            "plot_geometry takes the table of measure_geometry, or its confusion, conditions or "
            "distances, with at least one row."
        )
    if kind != "chance" and "time" in table and table["time"].nunique() > 1:
        raise InputError(
            "This table has several times. Choose one, as with table.query('time == 0')."
        )
    if kind == "first":
        return {
            "The conditions, by their crossnobis distances": partial(
                conditions_in_a_plane, rows=table
            )
        }
    if kind != "chance":
        targets = table.groupby("target", sort=False)
        return {
            short(name): partial(share_matrix, rows=own, down=kind, across=kinds[kind])
            for name, own in targets
        }
    if table.duplicated(
        [*table.columns.intersection(["measure", "target", "time", "test_time"])]
    ).any():
        raise InputError(
            "The table has several rows for one value. Choose one participant or region. To set "
            "several side by side, draw each into an ax of your own."
        )
    if "time" not in table:
        parts = {title: _of_panel(table, title) for title in PANELS}
        return {
            title: partial(_points, rows=own, unit=PANELS[title][0])
            for title, own in parts.items()
            if len(own)
        }
    panels: Panels = {}
    for measure, rows in table.groupby("measure", sort=False):
        unit = unit_of(str(measure))
        if (rows.get("test_time", rows["time"]) == rows["time"]).all():
            title = "Against surrogates" if measure == "surrogate" else NAMES[str(measure)]
            panels[title] = partial(_curves, rows=rows, unit=unit)
        else:
            for name, own in rows.groupby("target", sort=False):
                panels[f"{NAMES[str(measure)]}: {name}"] = partial(time_matrix, rows=own, unit=unit)
    return panels


def _points(ax: Axes, rows: pd.DataFrame, unit: str) -> None:
    y = np.arange(len(rows))
    if "null_low" in rows:
        ax.hlines(y, rows["null_low"], rows["null_high"], GREY, linewidth=7, alpha=0.25)
    if "low" in rows:
        ax.hlines(y, rows["low"], rows["high"], BLUE, linewidth=1)
    ax.plot(rows["chance"], y, "|", color=GREY, markersize=10, markeredgewidth=1)
    ax.plot(rows["value"], y, "o", color=BLUE, markersize=4)
    ax.update_datalim([(0, 0), (1, 0)])
    ax.margins(x=0.02)
    ax.set_yticks(y, row_labels(rows))
    ax.set(xlabel=unit, ylim=(len(rows) - 0.5, -0.5))
    for at, value, p in zip(
        y.tolist(), rows["value"], rows.reindex(columns=["p"])["p"], strict=True
    ):
        text = "n/a" if pd.isna(value) else f"{value:z.2f} {stars(p)}"
        ax.text(1.01, at, text, va="center", transform=ax.get_yaxis_transform())


def _curves(ax: Axes, rows: pd.DataFrame, unit: str) -> None:
    targets, marks = rows.groupby("target", sort=False), []
    for (target, own), (line, colour) in zip(targets, cycle(product(LINES, COLOURS))):
        time, marker = own["time"], "o" if len(own) < MARKED_TIMES else ""
        ax.plot(time, own["value"], marker + line, color=colour, label=short(target).lstrip("_"))
        if "low" in own:
            ax.fill_between(time, own["low"], own["high"], color=colour, alpha=0.12, linewidth=0)
        if "p_corrected" in own:
            marks.append((time[own["p_corrected"] <= 0.05], colour))
    for _, own in rows.drop_duplicates(["time", "chance"]).groupby("target", sort=False):
        ax.plot(own["time"], own["chance"], ":", color=GREY, linewidth=0.8)
    if "null_low" in rows:
        band = rows.groupby("time", sort=False).agg({"null_low": "min", "null_high": "max"})
        ax.fill_between(
            band.index, band["null_low"], band["null_high"], color=GREY, alpha=0.18, linewidth=0
        )
    if marks:
        step = min(0.03, 0.3 / len(marks))
        headroom(ax, step * (len(marks) + 1))
        for at, (times, colour) in enumerate(marks):
            heights = np.full(len(times), 0.98 - step * at)
            ax.plot(times, heights, ".", color=colour, transform=ax.get_xaxis_transform())
    ax.set(xlabel="Time", ylabel=unit)
    if len(targets) <= len(LINES) * len(COLOURS) and (rows["target"] != "all").any():
        ax.legend(loc="upper center", bbox_to_anchor=(0.5, -0.2), ncols=2, columnspacing=1)
