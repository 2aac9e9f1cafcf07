"""Study 1's participation ratios under each convention."""

from string import ascii_lowercase

import pandas as pd
from matplotlib.figure import Figure

from taskgeom.cpro.task import TIMEPOINTS
from taskgeom.figures.intervals import band
from taskgeom.figures.style import panel, pick
from taskgeom.figures.sweeps import sweep_canvas
from taskgeom.figures.timecourses import REGIMES, time_axis


def draw(cpro_accuracy: pd.DataFrame, controls_dimensionality: pd.DataFrame) -> Figure:
    """Draw a row per convention, and a column per feature."""
    table = pick(controls_dimensionality, trials="all").set_index("timepoint")
    figure = sweep_canvas(
        6.0,
        f"Mean and 95% t interval of {table['n'].max()} seeds. Squared: the ratio of the squared "
        "singular values, as for a covariance matrix. The main figures use row a, and row c for "
        "the contingency, whose two centred means always give 1. Grey: a stimulus is shown.",
        cpro_accuracy,
    )
    conventions, features = table["convention"].unique(), table["feature"].unique()
    axes = figure.subplots(len(conventions), len(features), sharex=True, squeeze=False)
    for row, letter, convention in zip(axes, ascii_lowercase, conventions, strict=False):
        for ax, feature in zip(row, features, strict=True):
            rows, first = pick(table, convention=convention, feature=feature), ax is row[0]
            for regime, (colour, marker) in REGIMES.items():
                band(ax, pick(rows, regime=regime), TIMEPOINTS, colour, marker=marker, label=regime)
            time_axis(ax, f"Participation ratio,\n{convention}" if first else "")
            if pick(rows, regime="rich")["mean"].max() < 1.001:  # or rounding would fill the panel
                ax.set_ylim(-0.05, 1.5)
            panel(ax, letter if first else "", feature.capitalize())
    axes[0, -1].legend(loc="lower right")
    return figure
