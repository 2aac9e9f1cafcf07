"""Panels of rich and lazy networks: accuracy by scale, curves over time, and their scatter."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.typing import LineStyleType

from taskgeom.plotting.style import (
    BLUE,
    GREY,
    VERMILION,
    chance_line,
    headroom,
    panel,
    pick,
    star_column,
)

REGIMES = {"rich": (BLUE, "^"), "lazy": (VERMILION, "o")}
LINES: tuple[LineStyleType, ...] = ("-", "--", (0, (3, 1, 1, 1)))
MARKERS = "^sDvo"


def scale_colours(scales: Iterable[float]) -> dict[float, Any]:
    """Give each initial scale a colour, from the smallest to the largest."""
    ordered = sorted(set(scales))
    return dict(zip(ordered, colormaps["viridis"](np.linspace(0, 0.9, len(ordered))), strict=True))


def regime_curves(
    ax: Axes, summary: pd.DataFrame, line: LineStyleType = "-", markers: bool = False
) -> None:
    """Draw the ``mean`` and ``sem`` of both regimes, whose rows are in order, at 0, 1, 2 ..."""
    for regime, (colour, marker) in REGIMES.items():
        mean, sem = summary.loc[summary["regime"] == regime, ["mean", "sem"]].to_numpy(float).T
        steps = np.arange(len(mean))
        ax.plot(steps, mean, linestyle=line, color=colour, marker=marker if markers else None)
        ax.fill_between(steps, mean - sem, mean + sem, color=colour, alpha=0.25, linewidth=0)
        if len(steps) == 1:  # a band would have no width
            ax.errorbar(steps, mean, sem, fmt="none", color=colour)


def stars_over_time(ax: Axes, q_values: Iterable[float], room: float = 0.14) -> None:
    """Stack each timepoint's stars along the panel's top, in a share ``room`` of its height."""
    headroom(ax, room)
    for time, q in enumerate(q_values):
        star_column(ax, time, q)


def coefficient_bars(ax: Axes, fits: pd.DataFrame) -> None:
    """Draw each timepoint's ``coefficient`` and ``se`` at 0, 1, 2 ..., or a cross without a fit."""
    steps = np.arange(len(fits))
    ax.bar(steps, fits["coefficient"], yerr=fits["se"], color=BLUE, error_kw={"linewidth": 0.7})
    dropped = steps[fits["coefficient"].isna()]
    ax.plot(dropped, 0 * dropped, "x", color=GREY, markersize=4)
    chance_line(ax, 0)
    ax.use_sticky_edges = False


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


def accuracy_by_scale(
    ax: Axes, summary: pd.DataFrame, networks: pd.DataFrame, chance: float, legend: bool = True
) -> None:
    """Draw one sweep's final accuracies."""
    for split, name, colour in (("train", "training", GREY), ("test", "held-out", BLUE)):
        rows = pick(summary, split=split).sort_values("scale")
        sd = rows["sd"].fillna(0) if rows["sd"].notna().any() else None
        ax.errorbar(rows["scale"], rows["mean"], sd, fmt="o-", color=colour, label=name, capsize=2)
    if rows["n"].max() > 1:
        held_out = pick(networks, split="test")
        ax.plot(held_out["scale"] * 1.12, held_out["accuracy"], ".", color=BLUE, alpha=0.35)
    chance_line(ax, chance)
    ax.set(xscale="log", xlabel="Initial scale (rich to lazy)", ylabel="Accuracy", ylim=(0, 1.2))
    ax.set_yticks([0, 0.25, 0.5, 0.75, 1])
    ax.set_xticks(rows["scale"], [f"{scale:g}" for scale in rows["scale"]])
    ax.minorticks_off()
    if legend:
        ax.legend(loc="upper left", ncols=2, columnspacing=0.8, handlelength=1.2, borderaxespad=0)


def across_and_within(
    figure: Figure, points: pd.DataFrame, fits: pd.DataFrame, chance: float, timepoint: str
) -> None:
    """Draw the networks' ``accuracy`` against their global dimensionality, ``value``.

    ``points`` are indexed by scale. ``fits`` are rows of `statistics.slopes`, indexed by scope.
    """
    across, within = figure.subplots(1, 2)
    sd = points["value"].std()

    _scatter(across, points, fits.loc["across", "mean"] / sd)
    chance_line(across, chance)
    across.set(
        xlabel=f"Global dimensionality at {timepoint}", ylabel="Held-out accuracy", ylim=(0, 1.05)
    )
    across.legend(title="Initial scale", loc="lower left", ncols=5, columnspacing=0.6)
    panel(across, "A", f"Across scales{_slope(fits.loc['across'], points)}")

    deviations = points - points.groupby("scale").transform("mean")
    _scatter(within, deviations, fits.loc["within", "mean"] / sd)
    chance_line(within, 0)
    within.set(xlabel="Dimensionality, less its scale's mean", ylabel="Accuracy, less its mean")
    panel(within, "B", f"Within a scale{_slope(fits.loc['within'], deviations)}")


def _scatter(ax: Axes, points: pd.DataFrame, slope: float) -> None:
    for at, (scale, colour) in enumerate(scale_colours(points.index).items()):
        x, y = points.loc[[scale]].to_numpy().T
        marker = MARKERS[at % len(MARKERS)]
        ax.plot(x, y, marker, color=colour, markersize=3.5, alpha=0.85, label=f"{scale:g}")
    ends = np.array([points["value"].min(), points["value"].max()])
    line = points["accuracy"].mean() + slope * (ends - points["value"].mean())
    ax.plot(ends, line, color="black", linewidth=0.8)


def _slope(fit: pd.Series, points: pd.DataFrame) -> str:
    if np.isnan(fit["mean"]):
        alike = points.index.has_duplicates and points["accuracy"].std() < 1e-9
        return ": the accuracies are all the same" if alike else ": too few networks for a fit"
    if np.isnan(fit["low"]):
        return f": slope {fit['mean']:z.2f}, from too few seeds"
    return f": slope {fit['mean']:z.2f} [{fit['low']:z.2f}, {fit['high']:z.2f}]"
