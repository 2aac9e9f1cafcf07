"""Study 2's bars and intervals over the ROIs."""

from collections.abc import Mapping
from math import ceil

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure
from matplotlib.transforms import ScaledTranslation

from taskgeom.pfc.figures.rois import footnotes, roi_labels
from taskgeom.plotting.intervals import GROUP_WIDTH, MARKERS, side_by_side
from taskgeom.plotting.style import (
    BLUE,
    GREEN,
    ORANGE,
    PURPLE,
    STARS,
    chance_line,
    headroom,
    panel,
    pick,
    star_column,
)

Series = Mapping[str, tuple[str, str]]  # a table's name for each bar of a group: its label, colour

MEASURES = {
    "versatility": ("versatility", BLUE),
    "consistency": ("consistency", ORANGE),
    "optimality": ("optimality", GREEN),
}
DICHOTOMY_COLOURS = {"goal": BLUE, "uncertainty": ORANGE, "linear": GREEN, "nonlinear": PURPLE}


def roi_grid(area: SubFigure, rois: pd.DataFrame, shared: bool = False) -> list[Axes]:
    """Return a small panel per ROI, four to a row."""
    shape = (ceil(len(rois) / 4), min(4, len(rois)))
    axes = list(area.subplots(*shape, squeeze=False, sharex=shared, sharey=shared).flat)
    for spare in range(len(rois), len(axes)):
        axes[spare].remove()
        axes[spare - 4].tick_params(labelbottom=True)
    return axes[: len(rois)]


def caption(summary: pd.DataFrame, rois: pd.DataFrame, text: str) -> str:
    """Put what all ROI figures have in common around a figure's own text."""
    return (
        f"Mean ± SEM of {summary['n'].max()} participants, hemispheres averaged; bars average "
        "S1 to fix'. Dotted: chance. Open circles: shuffled labels. Stars: two-tailed t-test, "
        f"uncorrected p {STARS}. {text}{footnotes(rois)}"
    )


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


def roi_intervals(
    ax: Axes, table: pd.DataFrame, rois: pd.DataFrame, by: str, series: Series, chance: float = 0
) -> None:
    """Draw a mean per ROI and value of the column ``by``."""
    marked = {key: (*series[key], marker) for key, marker in zip(series, MARKERS, strict=False)}
    side_by_side(ax, table, "roi", roi_labels(rois), by, marked)
    slots(ax, rois, series)
    chance_line(ax, chance)


def _star_bars(ax: Axes, x: pd.Series, p: pd.Series) -> None:
    for roi, at in x.items():
        star_column(ax, at, p[roi])


def _finish(ax: Axes, series: Series, chance: float) -> None:
    chance_line(ax, chance)
    ax.use_sticky_edges = False
    ax.autoscale(axis="y")
    headroom(ax, 0.12)
    if len(series) > 1:
        labels = max(tick.get_window_extent().height for tick in ax.get_xticklabels())
        below = ScaledTranslation(0, -labels / ax.figure.dpi - 0.08, ax.figure.dpi_scale_trans)
        ax.legend(
            loc="upper center",
            bbox_to_anchor=(0.5, 0),
            bbox_transform=ax.transAxes + below,
            ncols=len(series),
            columnspacing=1,
            handlelength=1,
        )


def mean_bars(
    ax: Axes,
    summary: pd.DataFrame,
    rois: pd.DataFrame,
    series: Series,
    participants: pd.DataFrame | None = None,
) -> None:
    """Draw a bar from chance per ROI and target, with a dot per participant if these are given."""
    places, width = slots(ax, rois, series)
    for target, (name, colour) in series.items():
        x = places[target]
        rows = pick(summary, target=target, event="mean").set_index("roi").loc[x.index]
        chance = rows["chance"].iloc[0]
        ax.bar(
            x,
            rows["mean"] - chance,
            width,
            chance,
            color=colour,
            label=name,
            yerr=rows["sem"],
            error_kw={"linewidth": 0.7},
        )
        mean, sem = rows["shuffled_mean"], rows["shuffled_sem"]
        ax.errorbar(x - width / 4, mean, sem, fmt="ko", mfc="white", mew=0.5, elinewidth=0.5)
        _star_bars(ax, x, rows["p"])
        if participants is not None:
            dots = pick(participants, target=target, event="mean")
            ax.plot(
                x[dots["roi"]] + width / 4,
                dots["value"],
                ".",
                color="black",
                alpha=0.3,
                markersize=1.8,
            )
    _finish(ax, series, chance)


def correlation_bars(
    ax: Axes, letter: str, title: str, correlations: pd.DataFrame, rois: pd.DataFrame
) -> None:
    """Draw a panel of each ROI's correlation with the three behavioural measures."""
    places, width = slots(ax, rois, MEASURES)
    for measure, (name, colour) in MEASURES.items():
        rows = pick(correlations, measure=measure).set_index("roi").loc[places[measure].index]
        ax.bar(places[measure], rows["r"], width, color=colour, label=name)
        ax.vlines(places[measure], rows["low"], rows["high"], "black", linewidth=0.6)
        _star_bars(ax, places[measure], rows["q"])
    ax.update_datalim([(0, -1), (0, 1)])
    ax.set_ylabel("Pearson r, with its 95% interval")
    _finish(ax, MEASURES, 0)
    panel(ax, letter, title, correlations)
