"""Boxes and arrows for schematics, placed on a panel that runs from 0 to 1 both ways."""

from typing import Any

from matplotlib.axes import Axes

from taskgeom.figures.style import GREY, PALE

Point = tuple[float, float]


def blank(ax: Axes) -> None:
    """Clear a panel for a schematic."""
    ax.set(xlim=(0, 1), ylim=(0, 1))
    ax.set_axis_off()


def label(ax: Axes, at: Point, text: str, **style: Any) -> None:
    """Centre text on a point."""
    ax.text(*at, text, **{"ha": "center", "va": "center", "size": 6.5, **style})


def box(ax: Axes, at: Point, text: str, edge: str = GREY, shape: str = "round") -> None:
    """Centre text in a frame, ``round`` or ``circle``."""
    frame = {"boxstyle": f"{shape},pad=0.4", "facecolor": PALE, "edgecolor": edge, "linewidth": 0.9}
    label(ax, at, text, bbox=frame)


def arrow(
    ax: Axes, start: Point, end: Point, colour: str = GREY, gap: float = 0, **style: Any
) -> None:
    """Point from one place to another, stopping ``gap`` points short of both."""
    line = {"arrowstyle": "-|>", "color": colour, "shrinkA": gap, "shrinkB": gap, "linewidth": 0.8}
    ax.annotate("", end, start, arrowprops={**line, **style, "mutation_scale": 7}, zorder=1)
