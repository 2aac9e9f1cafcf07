"""A group's geometry, per ROI."""

import textwrap

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from taskgeom.figures.geometry import row_labels
from taskgeom.figures.style import BLUE, STARS, canvas, chance_line, headroom, panel, star_column

UNITS = {
    "parallelism": "Cosine",
    "interaction": "Share of variance",
    "effective_rank": "Dimensions",
    "participation_ratio": "Dimensions",
}


def draw(bids_geometry: pd.DataFrame, bids_geometry_participants: pd.DataFrame) -> Figure:
    """Draw a panel per measure and target."""
    rois = list(bids_geometry["roi"].unique())
    tests = bids_geometry.groupby(["measure", "target"], sort=False)
    columns = 4 if len(rois) <= 4 else 2 if len(rois) <= 16 else 1
    rows = -(-len(tests) // columns)
    figure = canvas(
        0.4 + 1.7 * rows,
        f"Mean ± SEM of {bids_geometry['n'].max()} participants (dots), hemispheres averaged. Bars "
        "start at chance (dotted), which for dimensionality is that of independent voxels, "
        "and after a | that of any surrogate named there. Stars: "
        f"two-tailed t-test, uncorrected p {STARS}.",
    )
    dots = bids_geometry_participants.groupby(["measure", "target"])
    places = pd.Series(range(len(rois)), rois)
    for number, (key, means) in enumerate(tests):
        ax, x, own = (
            figure.add_subplot(rows, columns, number + 1),
            places[means["roi"]],
            dots.get_group(key),
        )
        height, errors = means["mean"] - means["chance"], {"linewidth": 0.7}
        ax.bar(x, height, 0.7, means["chance"], color=BLUE, yerr=means["sem"], error_kw=errors)
        ax.plot(places[own["roi"]] + 0.2, own["value"], "k.", alpha=0.4, markersize=2)
        if np.ptp(means["chance"]) < 1e-9:
            chance_line(ax, means["chance"].iloc[0])
        else:
            ax.hlines(means["chance"], x - 0.45, x + 0.45, "grey", "dotted")
        ax.use_sticky_edges = False
        ax.autoscale()
        headroom(ax, 0.2)
        for at, p in zip(x, means["p"], strict=True):
            star_column(ax, at, p)
        ax.set_xticks(places, rois, rotation=40, ha="right", rotation_mode="anchor")
        ax.set_ylabel(UNITS.get(key[0], "Balanced accuracy"))
        panel(ax, "", textwrap.fill(row_labels(means)[0], 26), means)
    return figure
