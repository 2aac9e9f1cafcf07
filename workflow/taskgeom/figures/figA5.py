"""Study 1, Figure A5: how parallel each feature's code is across the other features."""

import pandas as pd
from matplotlib.figure import Figure

from taskgeom.figures.style import chance_line, panel
from taskgeom.figures.sweeps import sweep_canvas
from taskgeom.figures.timecourses import (
    LINES,
    caption,
    curve,
    legend_entries,
    rich_against_lazy,
    within_regimes,
)

FEATURES = {
    "stimulus": "Features of Stim1",
    "context": "Context",
    "response": "Response",
    "contingency": "Contingency",
}
TRIALS = ("closure", "integration")


def draw(
    cpro_accuracy: pd.DataFrame,
    cpro_parallelism: pd.DataFrame,
    cpro_parallelism_tests: pd.DataFrame,
) -> Figure:
    """Draw panels A-H."""
    figure = sweep_canvas(
        4.5,
        caption(cpro_parallelism, TRIALS, dotted="unrelated directions, or no code")
        + " A-D: all trials. A, dash-dotted: the features of Stim2. D, H: the logic rule predicts "
        "the contingency before any stimulus.",
        cpro_accuracy,
    )
    axes = figure.subplot_mosaic("ABCD\nLLLL\nEFGH", height_ratios=[1, 0.05, 1])
    tables = (cpro_parallelism, cpro_parallelism_tests)
    for above, below, (feature, title) in zip("ABCD", "EFGH", FEATURES.items(), strict=True):
        rich_against_lazy(axes[above], *tables, feature, ylabel="Parallelism")
        within_regimes(axes[below], *tables, feature, TRIALS, ylabel="Parallelism")
        for letter in (above, below):
            chance_line(axes[letter], 0)
            axes[letter].set(ylim=(min(-0.08, axes[letter].get_ylim()[0]), 1.2), yticks=[0, 0.5, 1])
            panel(axes[letter], letter, title)
    curve(axes["A"], cpro_parallelism, "stim2", "all", LINES[2])
    axes["L"].set_axis_off()
    axes["L"].legend(handles=legend_entries(cpro_parallelism, TRIALS), loc="center", ncols=4)
    return figure
