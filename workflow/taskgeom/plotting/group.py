"""The figures of a group's geometry."""

import textwrap
from math import ceil

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from taskgeom.errors import listing
from taskgeom.plotting.intervals import points
from taskgeom.plotting.looks import look_of, row_labels
from taskgeom.plotting.style import (
    BLUE,
    STARS,
    canvas,
    chance_line,
    headroom,
    panel,
    short,
    star_column,
    stars,
)


def draw_bids_geometry(
    bids_geometry: pd.DataFrame, bids_geometry_participants: pd.DataFrame
) -> Figure:
    """A group's geometry, per ROI."""
    rois = list(bids_geometry["roi"].unique())
    tests = bids_geometry.groupby(["measure", "target"], sort=False)
    columns = 4 if len(rois) <= 4 else 2 if len(rois) <= 16 else 1
    rows = ceil(len(tests) / columns)
    apart = bids_geometry_participants.query("masks > 1")["roi"].unique()
    sides = ""
    if len(apart):
        sides = f"The hemispheres are measured apart and averaged in {listing(apart)}. "
    figure = canvas(
        0.4 + 1.7 * rows,
        f"Mean and 95% t interval of {bids_geometry['n'].max()} participants (dots). {sides}"
        "Dotted: chance, which for the trials' dimensionality is that of independent voxels, and "
        "after a | that of any surrogate named there. Stars: two-tailed t-test, Benjamini-"
        f"Hochberg q over the ROIs {STARS}. Dimensionality is not tested. A mean is left out "
        "where the code is too weak to have a shape in most participants.",
    )
    dots = bids_geometry_participants.groupby(["measure", "target"])
    places = pd.Series(range(len(rois)), rois)
    for number, ((measure, target), means) in enumerate(tests):
        ax, x = figure.add_subplot(rows, columns, number + 1), places[means["roi"]]
        people = dots.get_group((measure, target))
        points(ax, x, means, BLUE, interval_width=0.9, markersize=3.5)
        ax.plot(places[people["roi"]] + 0.2, people["value"], "k.", alpha=0.4, markersize=2)
        if np.ptp(means["chance"]) < 1e-9:
            chance_line(ax, means["chance"].iloc[0])
        else:
            ax.hlines(means["chance"], x - 0.45, x + 0.45, "grey", "dotted")
        ax.set_xlim(-0.5, len(rois) - 0.5)
        headroom(ax, 0.2)
        for at, p in zip(x, means["q"], strict=True):
            star_column(ax, at, p)
        ax.set_xticks(places, rois, rotation=40, ha="right", rotation_mode="anchor")
        ax.set_ylabel(look_of(measure).unit)
        panel(ax, "", textwrap.fill(row_labels(means)[0], 26), means)
    return figure


def draw_bids_behaviour(bids_behaviour: pd.DataFrame) -> Figure:
    """A group's geometry against the participants' scores."""
    scores, rois = bids_behaviour.groupby("score", sort=False), bids_behaviour["roi"].unique()
    tests = bids_behaviour[["measure", "target"]].drop_duplicates()
    figure = canvas(
        0.4 + len(scores) * (0.9 + 0.18 * len(tests)),
        f"Pearson r across up to {bids_behaviour['n'].max()} participants. Stars: Benjamini-"
        f"Hochberg q over the ROIs, but not over the measures or scores, {STARS}.",
    )
    axes = figure.subplots(len(scores), squeeze=False).flat
    for ax, (score, rows) in zip(axes, scores, strict=True):
        wide = rows.pivot(index=["measure", "target"], columns="roi", values=["r", "q"])
        r, q = (wide[v].loc[pd.MultiIndex.from_frame(tests), rois].to_numpy(float) for v in "rq")
        image = ax.imshow(r, cmap="RdBu_r", vmin=-1, vmax=1, aspect="auto")
        for (y, x), value in np.ndenumerate(r):
            number = "n/a" if np.isnan(value) else f"{value:.2f}"
            colour = "white" if abs(value) > 0.6 else "black"
            text = number + stars(q[y, x]) if len(rois) <= 12 else stars(q[y, x])
            ax.text(x, y, text, ha="center", va="center", size=6, color=colour)
        ax.set_xticks(range(len(rois)), rois, rotation=40, ha="right", rotation_mode="anchor")
        ax.set_yticks(range(len(tests)), row_labels(tests))
        figure.colorbar(image, label="Pearson r")
        panel(ax, "", short(score), rows)
    return figure
