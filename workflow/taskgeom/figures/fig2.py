"""Study 1, Figure 2: dimensionality and decoding over time, in rich and lazy networks."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from taskgeom.figures.style import panel, pick
from taskgeom.figures.sweeps import sweep_canvas
from taskgeom.figures.timecourses import caption, legend_entries, rich_against_lazy, within_regimes

FEATURES = ("stimulus", "context", "response")
RELEVANCE = ("relevant", "irrelevant")


def draw(
    cpro_accuracy: pd.DataFrame,
    cpro_similarity: pd.DataFrame,
    cpro_dimensionality: pd.DataFrame,
    cpro_dimensionality_tests: pd.DataFrame,
    cpro_decoding: pd.DataFrame,
    cpro_decoding_tests: pd.DataFrame,
) -> Figure:
    """Draw panels A-K."""
    figure = sweep_canvas(
        6.4,
        caption(cpro_decoding, RELEVANCE, "1 / classes")
        + " H: random folds (solid) bias the stimulus "
        "downwards; the dashed curves hold out whole contexts.",
        cpro_accuracy,
    )
    axes = figure.subplot_mosaic("ABCL\nDEFG\nHIJK")
    for letter, feature in zip("ABC", FEATURES, strict=True):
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
    key.legend(
        handles=legend_entries(cpro_decoding, ["relevant (K)", "irrelevant (K)"]), loc="lower left"
    )

    for letter, feature in zip("DEFG", (*FEATURES, "global"), strict=True):
        rich_against_lazy(axes[letter], cpro_dimensionality, cpro_dimensionality_tests, feature)
        panel(axes[letter], letter, feature.capitalize())
    for letter, feature in zip("HIJ", FEATURES, strict=True):
        dashed = ["new contexts"] if feature == "stimulus" else []
        rich_against_lazy(axes[letter], cpro_decoding, cpro_decoding_tests, feature, dashed)
        panel(axes[letter], letter, feature.capitalize())
    within_regimes(axes["K"], cpro_decoding, cpro_decoding_tests, "stim1", RELEVANCE)
    panel(axes["K"], "K", "Features of Stim1")
    return figure
