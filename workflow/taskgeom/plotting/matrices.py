"""Panels for what has a value per pair: of times, of levels, or of conditions."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm

from taskgeom.plotting.style import BLUE, GREEN, GREY, ORANGE, PURPLE, SKY, VERMILION, short

EDGES = (BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY, GREY, "black")
MOST_NUMBERS = 8  # on a side


def time_matrix(ax: Axes, rows: pd.DataFrame, unit: str, most: float) -> None:
    """Draw one target's ``value``, which is at ``most`` so large, by ``time`` and ``test_time``."""
    order = {"index": rows["time"].unique(), "columns": rows["test_time"].unique()}
    wide = rows.pivot(index="time", columns="test_time", values="value").reindex(**order)
    chance = rows["chance"].iloc[0]
    norm = CenteredNorm(chance, most - chance if np.isfinite(most) else None)
    mesh = ax.pcolormesh(wide.columns, wide.index, wide, cmap="RdBu_r", norm=norm, rasterized=True)
    if "p_corrected" in rows:
        marked = rows[rows["p_corrected"] <= 0.05]
        ax.plot(marked["test_time"], marked["time"], "k.", markersize=min(3, 40 / len(wide)), mew=0)
    ax.set(xlabel="Tested at", ylabel="Trained at", box_aspect=1)
    ax.figure.colorbar(mesh, ax=ax, label=unit, shrink=0.8)


def share_matrix(ax: Axes, rows: pd.DataFrame, down: str, across: str) -> None:
    """Draw a ``value`` from 0 to 1, by two columns."""
    order = {"index": rows[down].unique(), "columns": rows[across].unique()}
    wide = rows.pivot(index=down, columns=across, values="value").reindex(**order)
    image = ax.imshow(wide, cmap="Blues", vmin=0, vmax=1)
    for (y, x), value in np.ndenumerate(wide if len(wide) <= MOST_NUMBERS else np.empty((0, 0))):
        ink = "white" if value > 0.6 else "black"
        ax.text(x, y, f"{value:.2f}", ha="center", va="center", size=6, color=ink)
    ax.set_xticks(range(wide.shape[1]), map(short, wide.columns), rotation=40, ha="right")
    ax.set_yticks(range(len(wide)), map(short, wide.index))
    ax.set(xlabel=across.capitalize(), ylabel=down.capitalize())
    unit = "Share of the trials" if down == "true" else "Balanced accuracy"
    ax.figure.colorbar(image, ax=ax, label=unit, shrink=0.8)


def conditions_in_a_plane(ax: Axes, rows: pd.DataFrame) -> None:
    """Place the cells by classical scaling of squared distances, and draw the design's edges."""
    names, ends = np.unique(rows[["first", "second"]].to_numpy(str), return_inverse=True)
    squares = np.zeros((len(names), len(names)))
    squares[tuple(ends.T)] = rows["value"].fillna(rows["value"].mean()).fillna(0)
    centring = np.eye(len(names)) - 1 / len(names)
    sizes, axes = np.linalg.eigh(-centring @ (squares + squares.T) @ centring / 2)
    sizes = sizes[::-1].clip(0)
    places = axes[:, ::-1][:, :2] * np.sqrt(sizes[:2])
    factors = [differ for differ in rows["differ"].unique() if " × " not in differ]
    for factor, colour in zip(factors, EDGES, strict=False):
        lines = ax.plot(*places[ends[rows["differ"] == factor]].T, color=colour, linewidth=1)
        lines[0].set_label(short(factor).lstrip("_"))
    ax.plot(*places.T, "o", color="black", markersize=3.5)
    for name, place in zip(names, places, strict=True):
        ax.annotate(short(name), place, (3, 3), textcoords="offset points", size=6)
    shares = sizes[:2] / (sizes.sum() or 1)
    ax.set(xlabel=f"Axis 1 ({shares[0]:.0%} of the spread)", ylabel=f"Axis 2 ({shares[1]:.0%})")
    ax.margins(0.15)
    ax.set_aspect("equal", "datalim")
    ax.legend(title="Differ in", loc="center left", bbox_to_anchor=(1, 0.5))
