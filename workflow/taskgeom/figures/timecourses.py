"""Study 1's curves over the ten timepoints of a trial."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.typing import LineStyleType

from taskgeom.cpro.task import SHOWN, TIMEPOINTS
from taskgeom.figures.style import (
    BLUE,
    GREY,
    PALE,
    STARS,
    VERMILION,
    chance_line,
    headroom,
    pick,
    star_column,
)

REGIMES = {"rich": (BLUE, "^"), "lazy": (VERMILION, "o")}
LINES: tuple[LineStyleType, ...] = ("-", "--", (0, (3, 1, 1, 1)))
TIMES = np.arange(len(TIMEPOINTS))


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
    headroom(ax, 0.14)
    for time, q in enumerate(in_order(tests)["q"]):
        star_column(ax, time, q)


def curve(ax: Axes, summary: pd.DataFrame, feature: str, subset: str, line: LineStyleType) -> None:
    """Draw one feature's mean and SEM for both regimes."""
    for regime, (colour, _) in REGIMES.items():
        rows = in_order(pick(summary, regime=regime, feature=feature, trials=subset))
        mean, sem = rows["mean"], rows["sem"]
        ax.plot(TIMES, mean, linestyle=line, color=colour)
        ax.fill_between(TIMES, mean - sem, mean + sem, color=colour, alpha=0.25, linewidth=0)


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
    dashed: Sequence[str] = (),
    ylabel: str | None = None,
) -> None:
    """Draw both regimes on all trials, with stars where they differ, and any ``dashed`` subset."""
    _curves(ax, summary, feature, ["all", *dashed], ylabel)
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


def legend_entries(summary: pd.DataFrame, subsets: Sequence[str] = ()) -> list[Line2D]:
    """Return the key to colours and line styles."""
    scales = summary.groupby("regime")["scale"].first()
    regimes = [
        Line2D([], [], color=colour, marker=marker, label=f"{regime} (scale {scales[regime]:g})")
        for regime, (colour, marker) in REGIMES.items()
    ]
    return regimes + [
        Line2D([], [], color=GREY, linestyle=line, label=subset)
        for subset, line in zip(subsets, LINES, strict=False)
    ]


def caption(summary: pd.DataFrame, subsets: Sequence[str] = (), dotted: str = "") -> str:
    """Say what the bands, lines and marks of the curves are."""
    text = f"Mean ± SEM of {summary['n'].max()} seeds. Grey: a stimulus is shown. "
    text += f"Dotted: {dotted}. " if dotted else ""
    text += f"Stars: rich against lazy, paired t-test, FDR q {STARS}."
    marks = f" Triangles (rich) and circles (lazy): {' against '.join(subsets)}, q < 0.05."
    return text + (marks if subsets else "")
