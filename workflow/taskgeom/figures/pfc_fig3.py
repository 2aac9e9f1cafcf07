"""Study 2, Figure 3: shattering profiles."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from taskgeom.figures.regions import (
    DICHOTOMY_COLOURS,
    analysed,
    caption,
    correlation_bars,
    mean_bars,
)
from taskgeom.figures.sketch import blank, label
from taskgeom.figures.style import BLUE, GREY, SKY, canvas, panel

TYPES = {kind: (kind, colour) for kind, colour in DICHOTOMY_COLOURS.items()}
# Schematic: three goals under low uncertainty, and how high uncertainty moves each.
LOW = np.array([[0.15, 0.3], [0.45, 0.22], [0.28, 0.72]])
MOVES = {
    "Compressed: the goal alone": np.array([[0.02, 0.02]] * 3),
    "Factorised: parallel shifts": np.array([[0.42, 0.16]] * 3),
    "Nonlinear: the axes turn": np.array([[0.62, 0.58], [0.45, 0.3], [0.38, -0.38]]),
}


def draw(
    pfc_rois: pd.DataFrame, pfc_shattering: pd.DataFrame, pfc_shattering_behaviour: pd.DataFrame
) -> Figure:
    """Draw panels a-c."""
    rois = analysed(pfc_rois)
    text = "b: the dichotomies of Figure 7. c: events S1 to A2; stars are FDR q over ROIs."
    figure = canvas(6.2, caption(pfc_shattering, rois, text))
    axes = figure.subplot_mosaic("123\nbbb\nccc", height_ratios=[0.65, 1, 0.85])
    for key, letter, (title, moves) in zip("123", ("a", "", ""), MOVES.items(), strict=True):
        _regime(axes[key], moves)
        panel(axes[key], letter, title)
    label(axes["2"], (0.5, 0.03), "shape: goal; filled: low uncertainty; open: high", size=6)
    mean_bars(axes["b"], pfc_shattering, rois, TYPES)
    axes["b"].set_ylabel("SD (mean accuracy)")
    panel(axes["b"], "b", "Shattering dimensionality (SD)", pfc_shattering)
    correlation_bars(axes["c"], "c", "Goal SD and behaviour", pfc_shattering_behaviour, rois)
    return figure


def _regime(ax: Axes, moves: np.ndarray) -> None:
    blank(ax)
    for corners in (LOW, LOW + moves):
        ax.fill(*corners.T, color=SKY, alpha=0.2, linewidth=0)
    for low, high, marker in zip(LOW, LOW + moves, "os^", strict=True):
        ax.plot(*np.transpose([low, high]), color=GREY, linewidth=0.5)
        ax.plot(*high, marker, color=BLUE, markerfacecolor="white", markersize=6)
        ax.plot(*low, marker, color=BLUE, markersize=6)
