"""Study 1, Figure A8: task similarity as a predictor of the similarity of hidden states."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from taskgeom.figures.style import GREY, chance_line, headroom, panel
from taskgeom.figures.sweeps import sweep_canvas
from taskgeom.figures.timecourses import (
    LINES,
    caption,
    curve,
    legend_entries,
    rich_against_lazy,
    time_axis,
)

COEFFICIENTS = {
    "A": ("Stimulus: all features", "overall ", ("stim1", "stim2", "both")),
    "B": ("Stimulus: the relevant feature", "relevant ", ("stim1", "stim2", "both")),
    "C": ("Context: one rule shared", "", ("logic", "sensory", "motor")),
    "D": ("Context: two rules", "", ("logic & sensory", "logic & motor", "sensory & motor")),
    "E": ("Context: three rules, and their count", "", ("graded", "logic & sensory & motor")),
}
FITS = {"F": "stimulus", "G": "context"}
NAMES = {"stim1": "Stim1", "stim2": "Stim2", "both": "Stim1 × Stim2"}


def draw(
    cpro_accuracy: pd.DataFrame, cpro_rsa: pd.DataFrame, cpro_rsa_tests: pd.DataFrame
) -> Figure:
    """Draw panels A-G."""
    figure = sweep_canvas(
        7.0,
        caption(cpro_rsa) + " Cosine similarity of states, regressed on six stimulus models within "
        "each context (A, B, F) and on eight context models (C-E, G). The latter are dependent, so "
        "these are the smallest coefficients that fit: graded is the sum of the three in C, and no "
        "two contexts share all three rules.",
        cpro_accuracy,
    )
    axes = figure.subplot_mosaic("ABL\nCDE\nFG.")
    for letter, (title, prefix, models) in COEFFICIENTS.items():
        ax, key = axes[letter], []
        for model, line in zip(models, LINES, strict=False):
            curve(ax, cpro_rsa, prefix + model, "all", line)
            key.append(Line2D([], [], color=GREY, linestyle=line, label=NAMES.get(model, model)))
        chance_line(ax, 0)
        time_axis(ax, "Coefficient")
        headroom(ax, 0.27)
        ax.legend(handles=key, loc="upper left", borderaxespad=0.1, labelspacing=0.2)
        panel(ax, letter, title)
    for letter, kind in FITS.items():
        axes[letter].update_datalim([(0, 0), (0, 1)])
        rich_against_lazy(axes[letter], cpro_rsa, cpro_rsa_tests, f"{kind} r_squared", ylabel="R²")
        panel(axes[letter], letter, f"Fit of the {kind} models")
    axes["L"].set_axis_off()
    axes["L"].legend(handles=legend_entries(cpro_rsa), loc="center")
    return figure
