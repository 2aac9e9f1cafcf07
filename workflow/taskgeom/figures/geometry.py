"""The summary of one table of `measure_geometry`."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from taskgeom.figures.style import BLUE, GREY, STARS, canvas, panel, short, stars

NAMES = {
    "decoding": "Decoding",
    "ccgp": "CCGP",
    "parallelism": "Parallelism",
    "shattering": "Shattering",
    "interaction": "Interaction",
    "effective_rank": "Effective rank",
    "participation_ratio": "Participation ratio",
    "surrogate": "Shattering",
    "confound": "From the confound",
    "balanced": "Balanced",
    "thinned": "Thinned",
}
PANELS = {  # a title, its axis, and its measures
    "Linear readout": ("Balanced accuracy", ["decoding", "ccgp", "shattering"]),
    "Shape of the code": ("Cosine, or share of variance", ["parallelism", "interaction"]),
    "Dimensionality": ("Dimensions", ["effective_rank", "participation_ratio"]),
    "Against surrogates": ("Balanced accuracy", ["surrogate"]),
    "Audit of confounds": ("Balanced accuracy", ["confound", "balanced", "thinned"]),
}


def row_labels(rows: pd.DataFrame) -> list[str]:
    """Name each row by its measure and target."""
    targets = (" | ".join(map(short, str(target).split(" | ", 1))) for target in rows["target"])
    return [
        NAMES[measure] if target == "all" else f"{NAMES[measure]}: {target}"
        for measure, target in zip(rows["measure"], targets, strict=True)
    ]


def draw(geometry: pd.DataFrame) -> Figure:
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
