"""Study 2, Figure 6: effective rank by goal type and uncertainty."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from taskgeom.figures.regions import analysed, footnotes, roi_grid, roi_labels, slots
from taskgeom.figures.style import (
    BLUE,
    GREEN,
    ORANGE,
    PURPLE,
    SKY,
    STARS,
    canvas,
    panel,
    pick,
    star_column,
)

GOAL_TYPES = {"specific": "specific", "nonspecific": "non-specific"}
UNCERTAINTY = {"low": (-0.08, BLUE, "o"), "high": (0.08, SKY, "s")}
EFFECTS = {
    "goal_type": ("GC: goal type", GREEN),
    "uncertainty": ("UC: uncertainty", ORANGE),
    "interaction": ("GC × UC", PURPLE),
}


def draw(pfc_rois: pd.DataFrame, pfc_rank: pd.DataFrame, pfc_rank_anova: pd.DataFrame) -> Figure:
    """Draw panels a and b."""
    rois, rows = analysed(pfc_rois), -(-len(pfc_rois) // 4)
    figure = canvas(
        2.6 + 1.4 * rows,
        f"a: mean ± SEM of {pfc_rank['n'].max()} participants, over sessions, hemispheres and the "
        "events S1 to fix'. b: two-way repeated-measures ANOVA. Filled bars are significant; "
        f"uncorrected p {STARS}.{footnotes(rois)}",
    )
    a, b = figure.subfigures(2, squeeze=False, height_ratios=[1.4 * rows + 0.3, 2]).flat
    axes = roi_grid(a, rois)
    for ax, (roi, label) in zip(axes, roi_labels(rois).items(), strict=True):
        _ranks(ax, pick(pfc_rank, roi=roi))
        ax.text(0.05, 1, label, transform=ax.transAxes, va="top")
    for ax in axes[::4]:
        ax.set_ylabel("Effective rank")
    a.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    panel(axes[0], "a", "Effective rank by goal type", pfc_rank)
    _effect_sizes(b.subplots(), pfc_rank_anova, rois)
    return figure


def _ranks(ax: Axes, ranks: pd.DataFrame) -> None:
    for level, (offset, colour, marker) in UNCERTAINTY.items():
        rows = pick(ranks, uncertainty=level).set_index("goal_type").loc[list(GOAL_TYPES)]
        x, name = np.arange(len(rows)) + offset, f"{level} uncertainty"
        ax.errorbar(x, rows["mean"], rows["sem"], c=colour, marker=marker, lw=0.8, label=name)
    ax.set_xticks(range(len(GOAL_TYPES)), GOAL_TYPES.values())
    ax.yaxis.set_major_locator(MaxNLocator(4))
    ax.margins(x=0.3, y=0.3)


def _effect_sizes(ax: Axes, anova: pd.DataFrame, rois: pd.DataFrame) -> None:
    places, width = slots(ax, rois, EFFECTS)
    for effect, (_, colour) in EFFECTS.items():
        rows = pick(anova, effect=effect).set_index("roi").loc[places[effect].index]
        fill = np.where(rows["p"] < 0.05, colour, "white")
        ax.bar(places[effect], rows["partial_eta2"], 0.9 * width, color=fill, edgecolor=colour)
        for x, p in zip(places[effect], rows["p"], strict=True):
            star_column(ax, x, p)
    ax.set(ylabel="Partial η²", ylim=(0, 1.2), yticks=np.linspace(0, 1, 5))
    key = [Patch(color=colour, label=name) for name, colour in EFFECTS.values()]
    ax.legend(handles=key, loc="lower right", bbox_to_anchor=(1, 1), ncols=len(key))
    panel(ax, "b", "Effect sizes", anova)
