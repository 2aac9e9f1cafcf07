"""Study 2's shattering profiles beside surrogates, with tests of interaction and equivalence."""

import pandas as pd
from matplotlib.figure import Figure

from taskgeom.figures.intervals import legend_below, roi_intervals
from taskgeom.figures.regions import analysed, footnotes
from taskgeom.figures.style import BLUE, GREEN, ORANGE, PALE, PURPLE, canvas, panel, pick

SOURCES = {
    "data": ("data", "black"),
    "additive": ("additive surrogate", GREEN),
    "goal only": ("goal-only surrogate", BLUE),
    "uncertainty only": ("uncertainty-only surrogate", ORANGE),
}
COMPARISONS = {
    "ccgp / goal": ("CCGP / goal shattering", BLUE),
    "ccgp / within": ("CCGP / within a level", ORANGE),
    "parallelism / ceiling": ("parallelism / ceiling", PURPLE),
}


def draw(
    pfc_rois: pd.DataFrame, controls_codes: pd.DataFrame, controls_equivalence: pd.DataFrame
) -> Figure:
    """Draw panels a-g."""
    rois, table = analysed(pfc_rois), controls_codes
    figure = canvas(
        7.0,
        f"Mean and 95% t interval of {table['n'].max()} participants, over hemispheres and S1 to "
        "fix'. e: the share of the variance between conditions that no additive code explains. "
        "f: cosines between sessions. g: ratios of the excess over chance, with 90% Fieller "
        "intervals, where the divisor is clearly above chance; grey: equivalent. "
        f"Dotted: chance, or no effect.{footnotes(rois)}",
    )
    top, middle, bottom = figure.subfigures(3, squeeze=False, height_ratios=[2, 1.1, 1]).flat
    kinds = ("goal", "uncertainty", "linear", "nonlinear")
    for ax, letter, kind in zip(top.subplots(2, 2, sharey=True).flat, "abcd", kinds, strict=True):
        roi_intervals(ax, pick(table, target=kind), rois, "source", SOURCES)
        ax.set_ylabel("Accuracy − 0.5")
        panel(ax, letter, f"{kind.capitalize()} dichotomies", table)
    top.legend(*ax.get_legend_handles_labels(), loc="outside lower center", ncols=len(SOURCES))

    left, right = middle.subplots(1, 2)
    roi_intervals(left, table, rois, "target", {"interaction": ("", "black")})
    left.set_ylabel("Share of the variance")
    panel(left, "e", "Interaction of goal and uncertainty", table)
    cosines = {"parallelism": ("parallelism", PURPLE), "ceiling": ("ceiling", "black")}
    roi_intervals(right, table, rois, "target", cosines)
    right.set_ylabel("Cosine")
    legend_below(right, 2)
    panel(right, "f", "Parallelism and its reliability ceiling", table)

    ax = bottom.subplots()
    ax.axhspan(
        *controls_equivalence[["margin_low", "margin_high"]].iloc[0],
        color=PALE,
        linewidth=0,
        zorder=0,
    )
    roi_intervals(ax, controls_equivalence, rois, "comparison", COMPARISONS)
    ax.set(ylabel="Ratio", ylim=(-0.5, 2))
    legend_below(ax, 3)
    panel(ax, "g", "Equivalence", table)
    return figure
