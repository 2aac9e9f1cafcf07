"""Panels of the details ``features`` and ``trajectories``."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from taskgeom.plotting.series import COLOURS
from taskgeom.plotting.style import GREY, short

LINES = ("o-", "s--", "^:", "D-.")


def shares(ax: Axes, rows: pd.DataFrame) -> None:
    """Draw how much of each feature's variance each factor explains, and over time the means."""
    columns = [name for name in rows if str(name).startswith("share: ")]
    names = [short(name.removeprefix("share: ")).lstrip("_") for name in columns]
    if "time" in rows and rows["time"].nunique() > 1:
        times = rows.groupby("time", sort=False)[columns]
        for at, (column, name) in enumerate(zip(columns, names, strict=True)):
            mean, sem, colour = (
                times.mean()[column],
                times.sem()[column],
                COLOURS[at % len(COLOURS)],
            )
            ax.plot(mean.index, mean, color=colour, label=name)
            ax.fill_between(
                mean.index, mean - sem, mean + sem, color=colour, alpha=0.2, linewidth=0
            )
        ax.set(xlabel="Time", ylabel="Share of the variance, mean ± SEM")
        ax.legend(frameon=False)
    else:
        jitter = np.random.default_rng(0).uniform(-0.25, 0.25, len(rows))
        for at, column in enumerate(columns):
            colour = COLOURS[at % len(COLOURS)]
            ax.plot(at + jitter, rows[column], "o", color=colour, alpha=0.5, markersize=2.5, mew=0)
            ax.hlines(rows[column].mean(), at - 0.35, at + 0.35, "black", linewidth=1)
        ax.set_xticks(range(len(names)), names)
        ax.set(xlabel="A dot per feature, and their mean", ylabel="Share of the variance")
    ax.axhline(0, color=GREY, linestyle=":", linewidth=0.8)


def trajectories(ax: Axes, rows: pd.DataFrame) -> None:
    """Draw each cell's path in the first two axes, with a marker at its end.

    The colour is the first factor's level, and the line and marker are those of the others.
    """
    cells = {cell: str(cell).partition(" × ")[::2] for cell in rows["cell"].unique()}
    firsts, others = ([*dict.fromkeys(parts)] for parts in zip(*cells.values(), strict=True))
    for cell, path in rows.groupby("cell", sort=False):
        first, other = firsts.index(cells[cell][0]), others.index(cells[cell][1])
        x, y = (path["value"][path["axis"] == axis].to_numpy() for axis in (1, 2))
        colour, line = COLOURS[first % len(COLOURS)], LINES[other % len(LINES)]
        ax.plot(x, y, line, color=colour, linewidth=0.9, markevery=[-1], markersize=3)
    for at, name in enumerate(firsts):
        ax.plot([], [], color=COLOURS[at % len(COLOURS)], label=short(name).lstrip("_"))
    for at, name in enumerate(others if 1 < len(others) <= len(LINES) else []):
        ax.plot([], [], LINES[at], color=GREY, markersize=3, label=short(name).lstrip("_"))
    ax.set(xlabel="Axis 1 (z)", ylabel="Axis 2 (z)")
    ax.set_aspect("equal", "datalim")
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
