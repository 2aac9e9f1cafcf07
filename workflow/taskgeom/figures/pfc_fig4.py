"""Study 2, Figure 4: whether the goal's code holds across uncertainty."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from taskgeom.figures.regions import analysed, caption, correlation_bars, mean_bars
from taskgeom.figures.sketch import arrow, blank, box, label
from taskgeom.figures.style import BLUE, GREY, SKY, canvas, panel

DECODERS = {
    "ccgp": ("CCGP", BLUE),
    "within_low": ("SD, low uncertainty", SKY),
    "within_high": ("SD, high uncertainty", GREY),
}


def draw(
    pfc_rois: pd.DataFrame,
    pfc_generalisation: pd.DataFrame,
    pfc_generalisation_participants: pd.DataFrame,
    pfc_generalisation_behaviour: pd.DataFrame,
) -> Figure:
    """Draw panels a-d."""
    rois = analysed(pfc_rois)
    text = "Dots: participants. b: events S1 to A2; stars are FDR q over ROIs."
    figure = canvas(5.2, caption(pfc_generalisation, rois, text))
    axes = figure.subplot_mosaic("ab\ncd")
    for letter, series, title, unit in (
        ("a", DECODERS, "Goal CCGP and SD", "Accuracy"),
        (
            "d",
            {"parallelism": ("", BLUE)},
            "Parallelism of the goal's code",
            "Parallelism score (cosine)",
        ),
    ):
        mean_bars(axes[letter], pfc_generalisation, rois, series, pfc_generalisation_participants)
        axes[letter].set_ylabel(unit)
        panel(axes[letter], letter, title, pfc_generalisation)
    correlation_bars(axes["b"], "b", "Goal CCGP and behaviour", pfc_generalisation_behaviour, rois)
    _parallelism(axes["c"])
    return figure


def _parallelism(ax: Axes) -> None:
    blank(ax)
    panel(ax, "c", "The parallelism score")
    for start, end, name, at in (
        ((0.15, 0.35), (0.3, 0.88), "u: low\nuncertainty", (0.08, 0.66)),
        ((0.55, 0.35), (0.82, 0.84), "v: high\nuncertainty", (0.84, 0.53)),
    ):
        box(ax, start, "goal 1")
        box(ax, end, "goal 2")
        arrow(ax, start, end, BLUE, 10, linewidth=1.4)
        label(ax, at, name, color=BLUE)
    label(ax, (0.5, 0.12), "u·v / (|u| |v|), averaged over goal pairs and sessions")
