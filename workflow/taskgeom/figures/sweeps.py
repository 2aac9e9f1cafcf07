"""Panels that sum up one sweep of networks, and the notice of a reduced one."""

import textwrap
from collections.abc import Mapping
from itertools import zip_longest

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from taskgeom.cpro.task import N_RESPONSES
from taskgeom.figures.style import BLUE, GREY, STARS, VERMILION, canvas, chance_line, panel, pick
from taskgeom.figures.timecourses import legend_entries, rich_against_lazy

FEATURES = ("stimulus", "context", "response", "global")
CAPTION = (
    "Accuracy: mean ± SD over seeds; pale dots are single networks; dotted: chance. "
    "Dimensionality: mean ± SEM of the smallest (rich) and largest (lazy) scale; grey: a stimulus "
    f"is shown. Stars: rich against lazy, paired t-test, FDR q {STARS}. One seed gives neither "
    "error bars nor stars."
)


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


def accuracy_by_scale(
    ax: Axes, summary: pd.DataFrame, networks: pd.DataFrame, legend: bool = True
) -> None:
    """Draw one sweep's final accuracies."""
    for split, name, colour in (("train", "training", GREY), ("test", "held-out", BLUE)):
        rows = pick(summary, split=split).sort_values("scale")
        sd = rows["sd"].fillna(0) if rows["sd"].notna().any() else None
        ax.errorbar(rows["scale"], rows["mean"], sd, fmt="o-", color=colour, label=name, capsize=2)
    if rows["n"].max() > 1:
        held_out = pick(networks, split="test")
        ax.plot(held_out["scale"] * 1.12, held_out["accuracy"], ".", color=BLUE, alpha=0.35)
    chance_line(ax, 1 / N_RESPONSES)
    ax.set(xscale="log", xlabel="Initial scale (rich to lazy)", ylabel="Accuracy", ylim=(0, 1.2))
    ax.set_yticks([0, 0.25, 0.5, 0.75, 1])
    ax.set_xticks(rows["scale"], [f"{scale:g}" for scale in rows["scale"]])
    ax.minorticks_off()
    if legend:
        ax.legend(loc="upper left", ncols=2, columnspacing=0.8, handlelength=1.2, borderaxespad=0)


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
    figure = sweep_canvas(2.2 + 1.75 * len(rows), CAPTION, cpro_accuracy)
    top, *below = figure.subfigures(1 + len(rows), squeeze=False).flat
    axes = top.subplots(1, len(accuracy_titles))
    for ax, letter, (sweep, title) in zip(axes, "ABCD", accuracy_titles.items(), strict=False):
        tables = pick(cpro_accuracy, sweep=sweep), pick(cpro_accuracy_networks, sweep=sweep)
        accuracy_by_scale(ax, *tables, legend=letter == "A")
        panel(ax, letter, title)
    for row, (sweep, letters) in zip(below, rows.items(), strict=True):
        curves = pick(cpro_dimensionality, sweep=sweep)
        for ax, letter, feature in zip_longest(row.subplots(1, 4), letters, FEATURES):
            rich_against_lazy(ax, curves, pick(cpro_dimensionality_tests, sweep=sweep), feature)
            panel(ax, letter or "", feature.capitalize())
        row.suptitle(accuracy_titles[sweep], x=0.01, ha="left", size=7.5, weight="bold")
        row.legend(handles=legend_entries(curves), loc="upper right", ncols=2, borderaxespad=0)
    return figure
