"""Study 1, Figure 4: the contingency, and closure against integration trials."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from taskgeom.figures.sketch import arrow, blank, box, label
from taskgeom.figures.style import GREEN, panel
from taskgeom.figures.sweeps import sweep_canvas
from taskgeom.figures.timecourses import caption, legend_entries, rich_against_lazy, within_regimes

TRIALS = ("closure", "integration")
FEATURES = ("stimulus", "context", "response")


def draw(
    cpro_accuracy: pd.DataFrame,
    cpro_dimensionality: pd.DataFrame,
    cpro_dimensionality_tests: pd.DataFrame,
    cpro_decoding: pd.DataFrame,
    cpro_decoding_tests: pd.DataFrame,
) -> Figure:
    """Draw panels A-J."""
    figure = sweep_canvas(
        7.8,
        caption(cpro_decoding, TRIALS, "1 / classes")
        + " B is not centred by default. E: within one type of trial, each "
        "stimulus meets its own contexts, so the ratio is above 0 before any is shown. H: random "
        "folds bias the stimulus downwards, as in Figure 2H.",
        cpro_accuracy,
    )
    axes = figure.subplot_mosaic("AAL\nBCD\nEFG\nHIJ", height_ratios=[0.7, 1, 1, 1])
    _trial_types(axes["A"])
    axes["L"].set_axis_off()
    axes["L"].legend(handles=legend_entries(cpro_decoding, TRIALS), loc="center")

    dimensionality = (cpro_dimensionality, cpro_dimensionality_tests)
    decoding = (cpro_decoding, cpro_decoding_tests)
    for letter, tables in (("B", dimensionality), ("C", decoding)):
        rich_against_lazy(axes[letter], *tables, "contingency")
        panel(axes[letter], letter, "Contingency, all trials")
    for letters, tables, features in (
        ("D", decoding, ("contingency",)),
        ("EFG", dimensionality, FEATURES),
        ("HIJ", decoding, FEATURES),
    ):
        for letter, feature in zip(letters, features, strict=True):
            within_regimes(axes[letter], *tables, feature, TRIALS)
            panel(axes[letter], letter, feature.capitalize())
    return figure


def _trial_types(ax: Axes) -> None:
    blank(ax)
    panel(ax, "A", "When is the answer known?")
    box(ax, (0.09, 0.5), "Are both\nstimuli red?")
    box(ax, (0.36, 0.8), "Stim1 is blue")
    box(ax, (0.62, 0.8), "False, at once", GREEN)
    box(ax, (0.36, 0.2), "Stim1 is red")
    box(ax, (0.62, 0.2), "Stim2 decides", GREEN)
    for y, name in zip((0.8, 0.2), TRIALS, strict=True):
        arrow(ax, (0.18, 0.5), (0.27, y))
        arrow(ax, (0.45, y), (0.53, y))
        label(ax, (0.74, y), name, ha="left", weight="bold")
