"""The panels that study 1's figures share: accuracy by scale, and curves over time."""

import textwrap
from collections.abc import Mapping, Sequence
from itertools import product, zip_longest
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.typing import LineStyleType

from taskgeom.cpro.task import N_RESPONSES, SHOWN, TIMEPOINTS
from taskgeom.plotting.style import (
    GREY,
    PALE,
    STARS,
    VERMILION,
    canvas,
    chance_line,
    headroom,
    panel,
    pick,
)
from taskgeom.regimes.panels import (
    LINES,
    REGIMES,
    accuracy_by_scale,
    legend_entries,
    regime_curves,
    stars_over_time,
)
from taskgeom.report.claims import SMOKE_EPOCHS

TIMES = np.arange(len(TIMEPOINTS))

FEATURES = ("stimulus", "context", "response", "global")
CAPTION = (
    "Accuracy: mean ± SD over seeds; pale dots are single networks; dotted: chance. "
    "Dimensionality: mean ± SEM of the smallest (rich) and largest (lazy) scale; grey: a stimulus "
    f"is shown. Stars: rich against lazy, paired t-test, FDR q {STARS}."
)


def time_axis(ax: Axes, ylabel: str) -> None:
    """Name the timepoints, and shade those that show a stimulus."""
    for shown in SHOWN.values():
        ax.axvspan(shown.start - 0.5, shown.stop - 0.5, color=PALE, linewidth=0, zorder=0)
    ax.set_xticks(TIMES, TIMEPOINTS, rotation=90)
    ax.set(xlim=(-0.6, len(TIMES) - 0.4), ylabel=ylabel)


def in_order(rows: pd.DataFrame) -> pd.DataFrame:
    """Sort one curve's rows by time."""
    return rows.set_index("timepoint").loc[list(TIMEPOINTS)]


def star_row(ax: Axes, tests: pd.DataFrame) -> None:
    """Stack each timepoint's stars along the panel's top."""
    stars_over_time(ax, in_order(tests)["q"])


def curve(ax: Axes, summary: pd.DataFrame, feature: str, subset: str, line: LineStyleType) -> None:
    """Draw one feature's mean and SEM for both regimes."""
    regime_curves(ax, in_order(pick(summary, feature=feature, trials=subset)), line)


def _curves(
    ax: Axes, summary: pd.DataFrame, feature: str, subsets: Sequence[str], ylabel: str | None
) -> None:
    for subset, line in zip(subsets, LINES, strict=False):
        curve(ax, summary, feature, subset, line)
    if "chance" in summary:
        chance_line(ax, pick(summary, feature=feature, trials=subsets[0])["chance"].iloc[0])
    time_axis(ax, ylabel or ("Decoding accuracy" if "chance" in summary else "Participation ratio"))


def rich_against_lazy(
    ax: Axes,
    summary: pd.DataFrame,
    tests: pd.DataFrame,
    feature: str,
    ylabel: str | None = None,
) -> None:
    """Draw both regimes on all trials, with stars where they differ."""
    _curves(ax, summary, feature, ["all"], ylabel)
    star_row(ax, pick(tests, contrast="rich - lazy", feature=feature))


def within_regimes(
    ax: Axes,
    summary: pd.DataFrame,
    tests: pd.DataFrame,
    feature: str,
    subsets: Sequence[str],
    ylabel: str | None = None,
) -> None:
    """Draw two subsets of trials for both regimes, with a regime's marker where they differ."""
    _curves(ax, summary, feature, subsets, ylabel)
    headroom(ax, 0.14)
    for height, (regime, (colour, marker)) in zip((0.97, 0.91), REGIMES.items(), strict=True):
        rows = in_order(pick(tests, contrast=" - ".join(subsets), regime=regime, feature=feature))
        times = TIMES[rows["q"] < 0.05]
        ax.plot(
            times, [height] * len(times), marker, color=colour, transform=ax.get_xaxis_transform()
        )


def biased_curves(ax: Axes, summary: pd.DataFrame, subsets: Sequence[str]) -> Line2D:
    """Add, faintly, the stimulus's decoding in random folds. Returns its legend's entry."""
    faint: dict[str, Any] = {"linewidth": 0.6, "alpha": 0.45}
    for (regime, (colour, _)), (subset, line) in product(
        REGIMES.items(), zip(subsets, LINES, strict=False)
    ):
        rows = in_order(pick(summary, regime=regime, feature="stimulus", trials=subset))
        ax.plot(TIMES, rows["mean"], color=colour, linestyle=line, **faint)
    ax.set_ylim(bottom=-0.04 * ax.get_ylim()[1])  # they can fall to 0
    return Line2D([], [], color=GREY, label="random folds (H)", **faint)


def best_curves(ax: Axes, best: pd.DataFrame, feature: str, subsets: Sequence[str]) -> Line2D:
    """Add what the inputs so far allow. Returns its legend's entry."""
    broad: dict[str, Any] = {"color": "black", "linewidth": 3, "alpha": 0.18, "zorder": 1}
    for subset, line in zip(subsets, LINES, strict=False):
        rows = in_order(pick(best, feature=feature, trials=subset))
        ax.plot(TIMES, rows["value"], linestyle=line, **broad)
    return Line2D([], [], label="the most that the inputs allow", **broad)


def caption(summary: pd.DataFrame, subsets: Sequence[str] = (), dotted: str = "") -> str:
    """Say what the bands, lines and marks of the curves are."""
    text = f"Mean ± SEM of {summary['n'].max()} seeds. Grey: a stimulus is shown. "
    text += f"Dotted: {dotted}. " if dotted else ""
    text += f"Stars: rich against lazy, paired t-test, FDR q {STARS}."
    marks = f" Triangles (rich) and circles (lazy): {' against '.join(subsets)}, q < 0.05."
    return text + (marks if subsets else "")


def sweep_canvas(height: float, caption: str, accuracy: pd.DataFrame) -> Figure:
    """Start a figure that says at its top how its sweeps depart from the full protocol."""
    reduced = accuracy[accuracy["protocol"] != "full"].drop_duplicates("sweep")
    lines = [
        line
        for text, sweeps in reduced.groupby("protocol", sort=False)["sweep"]
        for line in textwrap.wrap(f"Not the full protocol in {', '.join(sweeps)}: {text}.", 160)
    ]
    figure = canvas(height + 0.1 * len(lines), caption)
    if lines:
        figure.suptitle(
            "\n".join(lines), x=0.01, ha="left", size=6, style="italic", color=VERMILION
        )
    return figure


def _smoke_test(accuracy: pd.DataFrame) -> str:
    epochs = accuracy["epoch"].max()
    return f"smoke test: {epochs} epochs" if epochs < SMOKE_EPOCHS else ""


def overview(
    accuracy_titles: Mapping[str, str],
    rows: Mapping[str, str],
    cpro_accuracy: pd.DataFrame,
    cpro_accuracy_networks: pd.DataFrame,
    cpro_dimensionality: pd.DataFrame,
    cpro_dimensionality_tests: pd.DataFrame,
) -> Figure:
    """Draw each titled sweep's accuracy, lettered from A, and below a row of dimensionalities.

    ``rows`` gives the sweeps that get a row, each with its panels' letters, or one for them all.
    """
    lone = " One seed gives neither error bars nor stars." if cpro_accuracy["n"].min() < 2 else ""
    figure = sweep_canvas(2.2 + 1.75 * len(rows), CAPTION + lone, cpro_accuracy)
    top, *below = figure.subfigures(1 + len(rows), squeeze=False).flat
    axes = top.subplots(1, len(accuracy_titles))
    for ax, letter, (sweep, title) in zip(axes, "ABCD", accuracy_titles.items(), strict=False):
        tables = pick(cpro_accuracy, sweep=sweep), pick(cpro_accuracy_networks, sweep=sweep)
        accuracy_by_scale(ax, *tables, 1 / N_RESPONSES, legend=letter == "A")
        panel(ax, letter, title, note=_smoke_test(tables[0]))
    for row, (sweep, letters) in zip(below, rows.items(), strict=True):
        curves = pick(cpro_dimensionality, sweep=sweep)
        note = _smoke_test(pick(cpro_accuracy, sweep=sweep))
        for ax, letter, feature in zip_longest(row.subplots(1, 4), letters, FEATURES):
            ax.locator_params("y", nbins=4)
            rich_against_lazy(ax, curves, pick(cpro_dimensionality_tests, sweep=sweep), feature)
            panel(ax, letter or "", feature.capitalize(), note=note)
        row.suptitle(accuracy_titles[sweep], x=0.01, ha="left", size=7.5, weight="bold")
        row.legend(handles=legend_entries(curves), loc="upper right", ncols=2, borderaxespad=0)
    return figure
