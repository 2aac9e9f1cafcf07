"""Study 2, Figure 7: the 31 dichotomies of goal by uncertainty."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from taskgeom.figures.regions import DICHOTOMY_COLOURS
from taskgeom.figures.style import GREY, PALE, canvas, panel, pick
from taskgeom.twostage.task import COINS, LIKELY

CELLS = [f"{goal}-{level}" for goal in COINS for level in LIKELY]
PER_ROW = 9


def draw(pfc_dichotomies: pd.DataFrame) -> Figure:
    """Draw panels a-d."""
    figure = canvas(
        5.2,
        "Filled and open classes are a dichotomy's two sides. Those that follow one factor take "
        "its name. Of the rest, a linear one can be made by a plane when the codes of goal and "
        "uncertainty add up, and a nonlinear one cannot. A linear program decides which.",
    )
    axes = figure.subplot_mosaic("abc\nddd", height_ratios=[1, 2.3])
    _classes(axes["a"], np.zeros(len(CELLS)), GREY, [str(n + 1) for n in range(len(CELLS))])
    panel(axes["a"], "a", "Six classes")
    example = pick(pfc_dichotomies, type="linear")[CELLS].to_numpy()[1]
    _classes(axes["b"], example, DICHOTOMY_COLOURS["linear"], np.where(example, "+", "−").tolist())
    panel(axes["b"], "b", "One dichotomy")
    counts = pfc_dichotomies["type"].value_counts()[list(DICHOTOMY_COLOURS)]
    axes["c"].bar_label(axes["c"].bar(counts.index, counts, color=DICHOTOMY_COLOURS.values()))
    axes["c"].set(xlabel="Type", ylabel="Dichotomies", ymargin=0.15)
    panel(axes["c"], "c", f"(2⁶ − 2) / 2 = {counts.sum()} dichotomies")
    _gallery(axes["d"], pfc_dichotomies)
    panel(axes["d"], "d", "All of them, laid out as in a")
    return figure


def _grid(ax: Axes, left: float, top: float, side: np.ndarray, colour: str) -> None:
    for (goal, level), filled in np.ndenumerate(side.reshape(len(COINS), len(LIKELY))):
        fill = colour if filled else PALE
        ax.add_patch(Rectangle((left + goal, top + level), 1, 1, fc=fill, ec=GREY, lw=0.4))


def _classes(ax: Axes, side: np.ndarray, colour: str, texts: list[str]) -> None:
    _grid(ax, -0.5, -0.5, side, colour)
    for (goal, level), text in np.ndenumerate(np.reshape(texts, (len(COINS), len(LIKELY)))):
        ax.text(goal, level, text, ha="center", va="center", size=9)
    ax.set_xticks(range(len(COINS)), map(str, COINS.values()))
    ax.set_yticks(range(len(LIKELY)), LIKELY)
    ax.set(xlim=(-0.52, 2.52), ylim=(1.52, -0.52), frame_on=False)
    ax.set(xlabel="Goal (the coin's points)", ylabel="Uncertainty")


def _gallery(ax: Axes, dichotomies: pd.DataFrame) -> None:
    top = 0.0
    for kind, colour in DICHOTOMY_COLOURS.items():
        sides = pick(dichotomies, type=kind)[CELLS].to_numpy()
        ax.text(-1, top + 1, kind, ha="right", va="center")
        for number, side in enumerate(sides):
            _grid(ax, 4 * (number % PER_ROW), top + 2.6 * (number // PER_ROW), side, colour)
        top += 2.6 * -(-len(sides) // PER_ROW) + 0.6
    ax.set(xlim=(-4.5, 4 * PER_ROW - 0.9), ylim=(top - 1, -0.3))
    ax.set_axis_off()
