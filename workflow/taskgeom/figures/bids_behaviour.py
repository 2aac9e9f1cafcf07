"""A group's geometry against the participants' scores."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from taskgeom.figures.geometry import row_labels
from taskgeom.figures.style import STARS, canvas, panel, short, stars


def draw(bids_behaviour: pd.DataFrame) -> Figure:
    """Draw a map of measures by ROIs for each score."""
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
            text = number * (len(rois) <= 12) + stars(q[y, x])
            ax.text(x, y, text, ha="center", va="center", size=6, color=colour)
        ax.set_xticks(range(len(rois)), rois, rotation=40, ha="right", rotation_mode="anchor")
        ax.set_yticks(range(len(tests)), row_labels(tests))
        figure.colorbar(image, label="Pearson r")
        panel(ax, "", short(score), rows)
    return figure
