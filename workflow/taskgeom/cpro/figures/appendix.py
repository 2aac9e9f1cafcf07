"""The figures of study 1's appendix."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from taskgeom.cpro.figures.panels import (
    caption,
    curve,
    overview,
    rich_against_lazy,
    sweep_canvas,
    time_axis,
    within_regimes,
)
from taskgeom.cpro.task import N_RESPONSES
from taskgeom.plotting.style import GREY, chance_line, headroom, panel, pick
from taskgeom.regimes.panels import LINES, REGIMES, legend_entries, scale_colours

LEARNING_PANELS = {
    "A": ("train", "loss", "Training loss"),
    "B": ("train", "accuracy", "Training accuracy"),
    "C": ("test", "loss", "Held-out loss"),
    "D": ("test", "accuracy", "Held-out accuracy"),
}

A2_TITLES = {"units_64": "64 units", "units_256": "256 units"}
A2_ROWS = {"units_64": "CDEF", "units_256": "GHIJ"}

draw_figA2 = partial(overview, A2_TITLES, A2_ROWS)

A3_TITLES = {
    "adam": "Adam 0.001",
    "adam_wide": "Adam 0.001, wide range",
    "adam_slow": "Adam 0.0001",
    "adam_slow_wide": "Adam 0.0001, wide range",
}
A3_ROWS = dict(zip(A3_TITLES, "EFGH", strict=True))

draw_figA3 = partial(overview, A3_TITLES, A3_ROWS)

A4_TITLES = {
    "brief": "Brief context, SGD",
    "brief_large": "Brief context, larger and longer",
    "brief_adam": "Brief context, Adam",
}
A4_ROWS = {"brief": "DEFG", "brief_adam": "HIJK"}

draw_figA4 = partial(overview, A4_TITLES, A4_ROWS)

FEATURES = {
    "stimulus": "Features of Stim1",
    "context": "Context",
    "response": "Response",
    "contingency": "Contingency",
}
TRIALS = ("closure", "integration")

ANGLE_PANELS = {
    "angle": ("Stimulus against context subspace", "Smallest principal angle (degrees)"),
    "stimulus components": ("Stimulus subspace", "Components"),
    "context components": ("Context subspace", "Components"),
}

COEFFICIENTS = {
    "A": ("Stimulus: all features", "overall ", ("stim1", "stim2", "both")),
    "B": ("Stimulus: the relevant feature", "relevant ", ("stim1", "stim2", "both")),
    "C": ("Context: one rule shared", "", ("logic", "sensory", "motor")),
    "D": ("Context: two rules", "", ("logic & sensory", "logic & motor", "sensory & motor")),
    "E": ("Context: three rules, and their count", "", ("graded", "logic & sensory & motor")),
}
FITS = {"F": "stimulus", "G": "context"}
NAMES = {"stim1": "Stim1", "stim2": "Stim2", "both": "Stim1 × Stim2"}


def draw_figA1(cpro_accuracy: pd.DataFrame, cpro_learning: pd.DataFrame) -> Figure:
    """Figure A1: loss and accuracy over training."""
    figure = sweep_canvas(
        4.2,
        f"Mean of {cpro_learning['n'].max()} seeds, ± SD for accuracy. Each point scores all "
        "trials of the 60 training or 4 held-out contexts. Dotted: chance.",
        cpro_accuracy,
    )
    axes = figure.subplot_mosaic("AB\nCD")
    for letter, (split, score, title) in LEARNING_PANELS.items():
        ax = axes[letter]
        for scale, colour in scale_colours(cpro_learning["scale"]).items():
            rows = pick(cpro_learning, scale=scale, split=split, score=score)
            epoch, mean, sd = rows["epoch"], rows["mean"], rows["sd"]
            ax.plot(epoch, mean, "o-", color=colour, label=f"{scale:g}")
            if score == "accuracy":
                ax.fill_between(epoch, mean - sd, mean + sd, color=colour, alpha=0.2, linewidth=0)
        if score == "loss":
            ax.set(yscale="log", xlabel="Epoch", ylabel="Cross-entropy (nats)")
            # The default labels of a log axis are mathtext, which the style turns off.
            ax.yaxis.set_major_formatter("{x:g}")
            ax.yaxis.set_minor_formatter("")
            ax.set_ylim(top=max(10, ax.get_ylim()[1]), bottom=min(0.1, ax.get_ylim()[0]))
        else:
            ax.set(ylim=(0, 1.05), xlabel="Epoch", ylabel="Accuracy")
        chance_line(ax, np.log(N_RESPONSES) if score == "loss" else 1 / N_RESPONSES)
        panel(ax, letter, title)
    axes["B"].legend(title="Initial scale", loc="center right", ncols=3)
    return figure


def draw_figA5(
    cpro_accuracy: pd.DataFrame,
    cpro_parallelism: pd.DataFrame,
    cpro_parallelism_tests: pd.DataFrame,
) -> Figure:
    """Figure A5: how parallel each feature's code is across the other features."""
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


def draw_figA6(
    cpro_accuracy: pd.DataFrame, cpro_angles: pd.DataFrame, cpro_angles_tests: pd.DataFrame
) -> Figure:
    """Figure A6: the angle between the stimulus and context subspaces."""
    figure = sweep_canvas(
        2.9,
        caption(cpro_angles) + " A subspace has the fewest components that explain 90% of the "
        "variance. Larger subspaces meet at smaller angles by chance alone.",
        cpro_accuracy,
    )
    axes = figure.subplots(1, 3, width_ratios=[1.7, 1, 1])
    for ax, (feature, (title, ylabel)) in zip(axes, ANGLE_PANELS.items(), strict=True):
        ax.update_datalim([(0, 0)])
        rich_against_lazy(ax, cpro_angles, cpro_angles_tests, feature, ylabel=ylabel)
        ax.set_title(title)
    axes[0].legend(handles=legend_entries(cpro_angles), loc="lower left", ncols=2)
    return figure


def draw_figA7(
    cpro_accuracy: pd.DataFrame,
    cpro_contexts: pd.DataFrame,
    cpro_contexts_networks: pd.DataFrame,
    cpro_contexts_tests: pd.DataFrame,
) -> Figure:
    """Figure A7: accuracy in each held-out context."""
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


def draw_figA8(
    cpro_accuracy: pd.DataFrame, cpro_rsa: pd.DataFrame, cpro_rsa_tests: pd.DataFrame
) -> Figure:
    """Figure A8: task similarity as a predictor of the similarity of hidden states."""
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
