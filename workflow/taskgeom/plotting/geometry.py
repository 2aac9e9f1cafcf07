"""The figures of `measure_geometry`: of one table, and of a group."""

import textwrap

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from taskgeom.plotting.style import (
    BLUE,
    GREY,
    STARS,
    canvas,
    chance_line,
    headroom,
    panel,
    short,
    star_column,
    stars,
)

NAMES = {
    "decoding": "Decoding",
    "ccgp": "CCGP",
    "parallelism": "Parallelism",
    "shattering": "Shattering",
    "interaction": "Interaction",
    "effective_rank": "Effective rank",
    "participation_ratio": "Participation ratio",
    "participation_ratio_unsquared": "Participation ratio, unsquared",
    "surrogate": "Shattering",
    "confound": "From the confound",
    "balanced": "Balanced",
    "thinned": "Thinned",
}
DIMENSIONS = ["effective_rank", "participation_ratio", "participation_ratio_unsquared"]
PANELS = {  # a title, its axis, and its measures
    "Linear readout": ("Balanced accuracy", ["decoding", "ccgp", "shattering"]),
    "Shape of the code": ("Cosine, or share of variance", ["parallelism", "interaction"]),
    "Dimensionality": ("Dimensions", DIMENSIONS),
    "Against surrogates": ("Balanced accuracy", ["surrogate"]),
    "Audit of confounds": ("Balanced accuracy", ["confound", "balanced", "thinned"]),
}

UNITS = {
    "parallelism": "Cosine",
    "interaction": "Share of variance",
    **dict.fromkeys(DIMENSIONS, "Dimensions"),
}


def row_labels(rows: pd.DataFrame) -> list[str]:
    """Name each row by its measure and target."""
    targets = (" | ".join(map(short, str(target).split(" | ", 1))) for target in rows["target"])
    return [
        NAMES[measure] if target == "all" else f"{NAMES[measure]}: {target}"
        for measure, target in zip(rows["measure"], targets, strict=True)
    ]


def draw_geometry(geometry: pd.DataFrame) -> Figure:
    """Draw a bar from chance to each value."""
    parts = {title: geometry[geometry["measure"].isin(own)] for title, (_, own) in PANELS.items()}
    parts = {title: rows for title, rows in parts.items() if len(rows)}
    tested = f"Stars: one-tailed permutation test, uncorrected p {STARS}."
    figure = canvas(
        0.4 + 0.65 * len(parts) + 0.19 * len(geometry),
        "Bars run from chance (the grey mark) to the value, and have no error bars. For "
        "dimensionality, chance is that of independent features. "
        + ("Against surrogates, it is what they score. " if "Against surrogates" in parts else "")
        + (tested if geometry["p"].notna().any() else "No test was asked for."),
    )
    heights = [len(rows) for rows in parts.values()]
    axes = figure.subplots(len(parts), height_ratios=heights, squeeze=False).flat
    for ax, letter, (title, rows) in zip(axes, "abcde", parts.items(), strict=False):
        _bars(ax, rows)
        ax.set_xlabel(PANELS[title][0])
        ax.update_datalim([(0, 0), (1, 0)])
        ax.use_sticky_edges = False
        ax.margins(x=0.02)
        panel(ax, letter, title)
    return figure


def _bars(ax: Axes, rows: pd.DataFrame) -> None:
    y = range(len(rows))
    ax.barh(y, rows["value"] - rows["chance"], 0.6, rows["chance"], color=BLUE)
    ax.plot(rows["chance"], y, "|", color=GREY, markersize=11, markeredgewidth=1.2)
    ax.set_yticks(y, row_labels(rows))
    ax.set_ylim(len(rows) - 0.5, -0.5)
    for at, value, p in zip(y, rows["value"], rows["p"], strict=True):
        text = "n/a" if pd.isna(value) else f"{value:.2f} {stars(p)}"
        ax.text(1.01, at, text, va="center", transform=ax.get_yaxis_transform())


def draw_bids_geometry(
    bids_geometry: pd.DataFrame, bids_geometry_participants: pd.DataFrame
) -> Figure:
    """A group's geometry, per ROI."""
    rois = list(bids_geometry["roi"].unique())
    tests = bids_geometry.groupby(["measure", "target"], sort=False)
    columns = 4 if len(rois) <= 4 else 2 if len(rois) <= 16 else 1
    rows = -(-len(tests) // columns)
    figure = canvas(
        0.4 + 1.7 * rows,
        f"Mean ± SEM of {bids_geometry['n'].max()} participants (dots), hemispheres averaged. Bars "
        "start at chance (dotted), which for dimensionality is that of independent voxels, "
        "and after a | that of any surrogate named there. Stars: "
        f"two-tailed t-test, uncorrected p {STARS}. Dimensionality is not tested.",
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
            text = number * (len(rois) <= 12) + stars(q[y, x])
            ax.text(x, y, text, ha="center", va="center", size=6, color=colour)
        ax.set_xticks(range(len(rois)), rois, rotation=40, ha="right", rotation_mode="anchor")
        ax.set_yticks(range(len(tests)), row_labels(tests))
        figure.colorbar(image, label="Pearson r")
        panel(ax, "", short(score), rows)
    return figure
