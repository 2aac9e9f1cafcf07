"""The figure of networks beside brain regions."""

from string import ascii_lowercase

import pandas as pd
from matplotlib.figure import Figure

from taskgeom.cpro.figures.panels import sweep_canvas, time_axis
from taskgeom.cpro.task import TIMEPOINTS
from taskgeom.pfc.figures.rois import analysed, footnotes, roi_labels
from taskgeom.plotting.intervals import MARKERS, band
from taskgeom.plotting.style import GREEN, GREY, ORANGE, PURPLE, SKY, chance_line, panel, pick
from taskgeom.regimes.panels import REGIMES

MEASURES = {
    "goal": "Goal dichotomies",
    "uncertainty": "Uncertainty",
    "linear": "Linear dichotomies",
    "nonlinear": "Nonlinear dichotomies",
    "ccgp": "Goal CCGP",
    "parallelism": "Goal parallelism",
}
COLOURS = (GREEN, ORANGE, PURPLE, SKY, "black", GREY)


def draw_controls_geometry(
    cpro_accuracy: pd.DataFrame,
    controls_geometry: pd.DataFrame,
    pfc_rois: pd.DataFrame,
    pfc_shattering: pd.DataFrame,
    pfc_generalisation: pd.DataFrame,
) -> Figure:
    """Networks and brain regions on study 2's measures."""
    brain, rois = pd.concat([pfc_shattering, pfc_generalisation]), analysed(pfc_rois)
    networks, brain = (
        table.assign(low=table["mean"] - table["sem"], high=table["mean"] + table["sem"])
        for table in (controls_geometry, brain)
    )
    figure = sweep_canvas(
        7.0,
        f"Mean ± SEM of {controls_geometry['n'].max()} seeds, or "
        f"{brain['n'].max()} participants. In the networks, three sensory rules stand for the "
        "goals, closure and integration trials for low and high uncertainty, and the motor rules "
        "for sessions. Networks have no measurement noise, so compare shapes and not heights. "
        f"Grey columns: a stimulus is shown. Dotted: chance.{footnotes(rois)}",
        cpro_accuracy,
    )
    events = [event for event in brain["event"].unique() if event != "mean"]
    area = figure.subfigures(squeeze=False)[0, 0]
    axes = area.subplots(4, 3)
    for letter, above, below, (target, title) in zip(
        ascii_lowercase, axes[::2].flat, axes[1::2].flat, MEASURES.items(), strict=False
    ):
        unit = "Cosine" if target == "parallelism" else "Accuracy"
        rows = pick(networks, target=target).set_index("timepoint")
        for regime, (colour, marker) in REGIMES.items():
            band(above, pick(rows, regime=regime), TIMEPOINTS, colour, marker=marker, label=regime)
        time_axis(above, unit)
        panel(above, letter, f"{title}: networks")
        for i, (roi, label) in enumerate(roi_labels(rois).items()):
            curve = pick(brain, target=target, roi=roi).set_index("event")
            colour, marker = COLOURS[i % len(COLOURS)], MARKERS[i % len(MARKERS)]
            line = "-" if i < len(COLOURS) else "--"
            band(below, curve, events, colour, marker=marker, ls=line, lw=0.7, label=label)
        below.set_xticks(range(len(events)), events)
        below.set_ylabel(unit)
        panel(below, "", f"{title}: regions", brain)
        for ax in (above, below):
            chance_line(ax, rows["chance"].iloc[0])
    key = above.get_legend_handles_labels()[0] + below.get_legend_handles_labels()[0]
    area.legend(handles=key, loc="outside lower center", ncols=min(len(key), 10), columnspacing=1)
    return figure
