"""Study 1, Figure A6: the angle between the stimulus and context subspaces."""

import pandas as pd
from matplotlib.figure import Figure

from taskgeom.figures.sweeps import sweep_canvas
from taskgeom.figures.timecourses import caption, legend_entries, rich_against_lazy

PANELS = {
    "angle": ("Stimulus against context subspace", "Smallest principal angle (degrees)"),
    "stimulus components": ("Stimulus subspace", "Components"),
    "context components": ("Context subspace", "Components"),
}


def draw(
    cpro_accuracy: pd.DataFrame, cpro_angles: pd.DataFrame, cpro_angles_tests: pd.DataFrame
) -> Figure:
    """Draw the paper's one panel, and beside it the size of each subspace."""
    figure = sweep_canvas(
        2.9,
        caption(cpro_angles) + " A subspace has the fewest components that explain 90% of the "
        "variance. Larger subspaces meet at smaller angles by chance alone.",
        cpro_accuracy,
    )
    axes = figure.subplots(1, 3, width_ratios=[1.7, 1, 1])
    for ax, (feature, (title, ylabel)) in zip(axes, PANELS.items(), strict=True):
        ax.update_datalim([(0, 0)])
        rich_against_lazy(ax, cpro_angles, cpro_angles_tests, feature, ylabel=ylabel)
        ax.set_title(title)
    axes[0].legend(handles=legend_entries(cpro_angles), loc="lower left", ncols=2)
    return figure
