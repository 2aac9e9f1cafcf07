"""Study 1, Figure A7: accuracy in each held-out context."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from taskgeom.cpro.task import N_RESPONSES
from taskgeom.figures.style import chance_line, pick
from taskgeom.figures.sweeps import sweep_canvas
from taskgeom.figures.timecourses import REGIMES


def draw(
    cpro_accuracy: pd.DataFrame,
    cpro_contexts: pd.DataFrame,
    cpro_contexts_networks: pd.DataFrame,
    cpro_contexts_tests: pd.DataFrame,
) -> Figure:
    """Draw a panel per regime."""
    figure = sweep_canvas(
        2.9,
        f"Mean ± SD of {cpro_contexts['n'].max()} seeds; pale dots are single networks. Dotted: "
        "chance. p: repeated-measures ANOVA across contexts, Greenhouse-Geisser corrected.",
        cpro_accuracy,
    )
    axes = figure.subplots(1, 2)
    for ax, (regime, (colour, marker)) in zip(axes, REGIMES.items(), strict=True):
        rows = pick(cpro_contexts, regime=regime)
        for x, context in enumerate(rows["context"]):
            values = pick(cpro_contexts_networks, regime=regime, context=context)["value"]
            ax.plot(x + np.linspace(0.1, 0.3, len(values)), values, ".", color=colour, alpha=0.4)
        places = range(len(rows))
        sd = rows["sd"].fillna(0)
        ax.errorbar(places, rows["mean"], sd, fmt=marker, color=colour, capsize=2, markersize=4)
        ax.set_xticks(places, [context.replace(" ", "\n") for context in rows["context"]])
        ax.set(xlim=(-0.4, len(rows) - 0.4), xlabel="Held-out context", ylabel="Accuracy")
        ax.set_ylim(min(-0.03, ax.get_ylim()[0]), max(1.05, ax.get_ylim()[1]))
        chance_line(ax, 1 / N_RESPONSES)
        p = pick(cpro_contexts_tests, regime=regime)["p"].item()
        test = "" if np.isnan(p) else f", p = {p:.2g}"
        ax.set_title(f"{regime.capitalize()} (scale {rows['scale'].iloc[0]:g}){test}")
    return figure
