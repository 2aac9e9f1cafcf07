"""Study 1's main figures."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from taskgeom.cpro.figures.panels import (
    TIMES,
    best_curves,
    biased_curves,
    caption,
    in_order,
    rich_against_lazy,
    star_row,
    sweep_canvas,
    time_axis,
    within_regimes,
)
from taskgeom.cpro.sweeps import OTHER_NETWORK
from taskgeom.cpro.task import (
    FEATURES,
    N_RESPONSES,
    N_RULE_INPUTS,
    NEW_CONTEXTS,
    RULES,
    encode,
    make_trials,
    new_contexts_apart,
)
from taskgeom.plotting.style import (
    BLUE,
    GREEN,
    GREY,
    STARS,
    VERMILION,
    arrow,
    blank,
    box,
    label,
    panel,
    pick,
)
from taskgeom.regimes.panels import accuracy_by_scale, coefficient_bars, legend_entries

TASK_FEATURES = ("stimulus", "context", "response")
UNBIASED = {"stimulus": f"stimulus in {NEW_CONTEXTS}"}
RELEVANCE = ("relevant", "irrelevant")

COEFFICIENTS = {"A": "global", "C": "stimulus", "D": "context", "E": "response"}
FITS = {"B": ("global", "Global model"), "F": ("features", "Three-feature model")}

TRIALS = ("closure", "integration")


def draw_fig1(cpro_accuracy: pd.DataFrame, cpro_accuracy_networks: pd.DataFrame) -> Figure:
    """Figure 1: the task, the network, and generalisation by initial scale."""
    seeds, epochs = cpro_accuracy["n"].max(), cpro_accuracy["epoch"].max()
    figure = sweep_canvas(
        4.8,
        f"D: mean ± SD of {seeds} seeds after {epochs} epochs; pale dots are single networks. "
        "Dotted: chance.",
        cpro_accuracy,
    )
    axes = figure.subplot_mosaic("AB\nCD", height_ratios=[1.15, 1])
    _question(axes["A"])
    _trial(axes["B"])
    _network(axes["C"], papers=OTHER_NETWORK not in cpro_accuracy["protocol"].iloc[0])
    accuracy_by_scale(axes["D"], cpro_accuracy, cpro_accuracy_networks, 1 / N_RESPONSES)
    panel(axes["D"], "D", "Generalisation")
    return figure


def _question(ax: Axes) -> None:
    blank(ax)
    panel(ax, "A", "Do a network's dynamics explain how it generalises?")
    box(ax, (0.5, 0.88), "Initial scale of the recurrent weights")
    for x, feature in ((0.17, "Stimulus"), (0.5, "Context"), (0.83, "Response")):
        box(ax, (x, 0.5), f"{feature}\ngeometry over time")
        arrow(ax, (0.5, 0.82), (x, 0.59))
        arrow(ax, (x, 0.41), (0.25 + x / 2, 0.19))
    box(ax, (0.5, 0.12), "Accuracy in four contexts never trained on")


def _trial(ax: Axes) -> None:
    trial = pick(make_trials(), logic="AND", sensory="RED", motor="LMID", stim1=3, stim2=5)
    panel(ax, "B", "One trial's inputs: AND, RED, LMID")
    inputs = np.ma.masked_equal(encode(trial)[0].T, 0)
    rows, columns = np.indices(np.add(inputs.shape, 1)) - 0.5
    ax.pcolormesh(columns, rows, inputs, cmap=ListedColormap([BLUE]))
    time_axis(ax, "Input")
    names = [*RULES["sensory"], *RULES["logic"], *RULES["motor"]]
    pairs = N_RULE_INPUTS + 0.5 + 2 * np.arange(len(FEATURES))
    ax.set_yticks([*range(N_RULE_INPUTS), *pairs], [*names, *FEATURES], size=5.5)
    for edge in (3.5, 7.5, 11.5, *(pairs[:-1] + 1)):
        ax.axhline(edge, color=GREY, linewidth=0.3)
    ax.invert_yaxis()


def _network(ax: Axes, papers: bool) -> None:
    blank(ax)
    panel(ax, "C", "The network")
    box(ax, (0.12, 0.5), "12 rule and\n8 stimulus\ninputs")
    box(ax, (0.5, 0.5), "Recurrent units\n" + ("layer norm, ReLU" if papers else "not the paper's"))
    box(ax, (0.88, 0.5), f"{N_RESPONSES} fingers,\nread at Resp")
    arrow(ax, (0.23, 0.5), (0.35, 0.5))
    arrow(ax, (0.65, 0.5), (0.76, 0.5))
    arrow(ax, (0.57, 0.6), (0.43, 0.6), connectionstyle="arc3,rad=1.3")
    drawn = "Xavier normal" if papers else "a random draw"
    label(ax, (0.5, 0.84), f"weights start at scale × {drawn}")
    label(ax, (0.3, 0.2), "small scale: rich", color=BLUE)
    label(ax, (0.7, 0.2), "large scale: lazy", color=VERMILION)


def draw_fig2(
    cpro_accuracy: pd.DataFrame,
    cpro_similarity: pd.DataFrame,
    cpro_dimensionality: pd.DataFrame,
    cpro_dimensionality_tests: pd.DataFrame,
    cpro_decoding: pd.DataFrame,
    cpro_decoding_tests: pd.DataFrame,
) -> Figure:
    """Figure 2: dimensionality and decoding over time, in rich and lazy networks."""
    figure = sweep_canvas(
        6.4,
        caption(cpro_decoding, RELEVANCE, "1 / classes")
        + " H: the strong curves and the stars hold out whole contexts. The faint ones take "
        "random folds, which bias the stimulus downwards.",
        cpro_accuracy,
    )
    axes = figure.subplot_mosaic("ABCL\nDEFG\nHIJK")
    for letter, feature in zip("ABC", TASK_FEATURES, strict=True):
        ax, name = axes[letter], feature.capitalize()
        matrix = pick(cpro_similarity, feature=feature).pivot(
            index="row", columns="column", values="cosine"
        )
        image = ax.imshow(
            matrix, cmap="cividis", vmin=0, vmax=1, aspect="auto", interpolation="nearest"
        )
        ax.set(xlabel=name, ylabel=name)
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_major_locator(MaxNLocator(4, integer=True))
        panel(ax, letter, f"{name} similarity")
    key = axes["L"]
    key.set_axis_off()
    figure.colorbar(
        image,
        key.inset_axes((0, 0.92, 0.9, 0.06)),
        orientation="horizontal",
        label="Cosine in the task",
    )

    for letter, feature in zip("DEFG", (*TASK_FEATURES, "global"), strict=True):
        rich_against_lazy(axes[letter], cpro_dimensionality, cpro_dimensionality_tests, feature)
        panel(axes[letter], letter, feature.capitalize())
    for letter, feature in zip("HIJ", TASK_FEATURES, strict=True):
        shown = UNBIASED.get(feature, feature)
        rich_against_lazy(
            axes[letter], new_contexts_apart(cpro_decoding), cpro_decoding_tests, shown
        )
        panel(axes[letter], letter, feature.capitalize())
    entries = legend_entries(cpro_decoding, ["relevant (K)", "irrelevant (K)"])
    key.legend(
        handles=[*entries, biased_curves(axes["H"], cpro_decoding, ["all"])],
        loc="lower left",
        borderaxespad=0,
    )
    within_regimes(axes["K"], cpro_decoding, cpro_decoding_tests, "stim1", RELEVANCE)
    panel(axes["K"], "K", "Features of Stim1")
    return figure


def draw_fig3(cpro_accuracy: pd.DataFrame, cpro_regressions: pd.DataFrame) -> Figure:
    """Figure 3: dimensionality at each timepoint as a predictor of generalisation."""
    figure = sweep_canvas(
        4.6,
        f"Least squares across {cpro_regressions['n'].max()} networks. Coefficients ± SE: the "
        "change in held-out accuracy (0-1) per SD of dimensionality. C-E come from one model. "
        f"Stars: against 0, FDR q {STARS}. ×: no fit, as for a constant regressor. "
        "Grey: a stimulus is shown.",
        cpro_accuracy,
    )
    axes = figure.subplot_mosaic("AABB\nCDEF")
    for letter, feature in COEFFICIENTS.items():
        ax, tests = axes[letter], pick(cpro_regressions, feature=feature)
        coefficient_bars(ax, in_order(tests))
        time_axis(ax, "Coefficient")
        star_row(ax, tests)
        panel(ax, letter, feature.capitalize())
    for letter, (model, title) in FITS.items():
        rows = in_order(pick(cpro_regressions, model=model).drop_duplicates("timepoint"))
        axes[letter].plot(TIMES, rows["r_squared"], "o-", color="black")
        axes[letter].set_ylim(-0.02, 1.02)
        time_axis(axes[letter], "R²")
        panel(axes[letter], letter, title)
    return figure


def draw_fig4(
    cpro_accuracy: pd.DataFrame,
    cpro_best: pd.DataFrame,
    cpro_dimensionality: pd.DataFrame,
    cpro_dimensionality_tests: pd.DataFrame,
    cpro_decoding: pd.DataFrame,
    cpro_decoding_tests: pd.DataFrame,
) -> Figure:
    """Figure 4: the contingency, and closure against integration trials."""
    figure = sweep_canvas(
        7.8,
        caption(cpro_decoding, TRIALS, "1 / classes")
        + " B is not centred by default. E: within one type of trial, each "
        "stimulus meets its own contexts, so the ratio is above 0 before any is shown. D, J: on "
        "closure trials the rules alone give the answer away, before any stimulus. Where there is "
        "nothing to decode, random folds put a curve a little under chance. H: whole "
        "contexts are held out, as in Figure 2H.",
        cpro_accuracy,
    )
    axes = figure.subplot_mosaic("AAL\nBCD\nEFG\nHIJ", height_ratios=[0.7, 1, 1, 1])
    _trial_types(axes["A"])
    axes["L"].set_axis_off()

    dimensionality = (cpro_dimensionality, cpro_dimensionality_tests)
    decoding = (new_contexts_apart(cpro_decoding), cpro_decoding_tests)
    for letter, tables in (("B", dimensionality), ("C", decoding)):
        rich_against_lazy(axes[letter], *tables, "contingency")
        panel(axes[letter], letter, "Contingency, all trials")
    for letters, tables, features in (
        ("D", decoding, ("contingency",)),
        ("EFG", dimensionality, TASK_FEATURES),
        ("HIJ", decoding, TASK_FEATURES),
    ):
        for letter, feature in zip(letters, features, strict=True):
            shown = UNBIASED[feature] if letter == "H" else feature
            if letter in "DJ":
                best = best_curves(axes[letter], cpro_best, feature, TRIALS)
            within_regimes(axes[letter], *tables, shown, TRIALS)
            panel(axes[letter], letter, feature.capitalize())
    further = [best, biased_curves(axes["H"], cpro_decoding, TRIALS)]
    axes["L"].legend(handles=legend_entries(cpro_decoding, TRIALS) + further, loc="center")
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
