"""Controls for study 1's generalisation: other designs, laziness, and slopes within a scale."""

import pandas as pd
from matplotlib import colormaps
from matplotlib.figure import Figure, SubFigure

from taskgeom.cpro.task import TIMEPOINTS
from taskgeom.figures.intervals import band, interval_rows
from taskgeom.figures.style import BLUE, GREEN, GREY, ORANGE, chance_line, panel, pick
from taskgeom.figures.sweeps import sweep_canvas
from taskgeom.figures.timecourses import REGIMES, time_axis

LAYERS = {"input": (ORANGE, "s"), "recurrent": (BLUE, "o"), "readout": (GREEN, "^")}
SCOPES = {"across": ("across scales", GREY, "-"), "within": ("within a scale", GREEN, "--")}


def draw(
    cpro_accuracy: pd.DataFrame,
    controls_gap: pd.DataFrame,
    controls_laziness: pd.DataFrame,
    controls_slopes: pd.DataFrame,
) -> Figure:
    """Draw panels a-f."""
    figure = sweep_canvas(
        6.2,
        f"Means with 95% t intervals. a, b: {controls_gap['n'].max()} seeds, trained for "
        f"{controls_gap['epochs'].max()} epochs. c-e: {controls_laziness['n'].max()} seeds per "
        f"scale. f: the models of Figure 3 on {controls_slopes['n'].max()} networks, with 95% HC3 "
        "intervals. Grey columns: a stimulus is shown. Dotted: chance, or no effect.",
        cpro_accuracy,
    )
    top, middle, bottom = figure.subfigures(3, squeeze=False, height_ratios=[0.8, 1, 1]).flat
    _gaps(top, pick(controls_gap, split="test"))
    _laziness(middle, controls_laziness.dropna(subset="scale"))
    features = controls_slopes["feature"].unique()
    for ax, feature in zip(bottom.subplots(1, len(features)), features, strict=True):
        for scope, (label, colour, line) in SCOPES.items():
            rows = pick(controls_slopes, scope=scope, feature=feature).set_index("timepoint")
            band(ax, rows, TIMEPOINTS, colour, linestyle=line, label=label)
        first = feature == features[0]
        chance_line(ax, 0)
        time_axis(ax, "Held-out accuracy per SD" if first else "")
        panel(ax, "f" if first else "", f"{feature.capitalize()} dimensionality")
    bottom.legend(*ax.get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure


def _gaps(area: SubFigure, gaps: pd.DataFrame) -> None:
    left, right = area.subplots(1, 2, sharey=True)
    labels = {name: name for name in gaps["variant"]}
    for shift, (regime, (colour, marker)) in zip((-0.12, 0.12), REGIMES.items(), strict=True):
        rows = pick(gaps, regime=regime).set_index("variant").reindex(list(labels)).reset_index()
        left.hlines(rows.index + shift, rows["low"], rows["high"], colour, lw=0.8)
        left.plot(rows["mean"], rows.index + shift, marker, color=colour, label=regime)
    left.axvline(0.25, color=GREY, linestyle=(0, (1, 2)), linewidth=0.8)
    left.set(xlabel="Held-out accuracy", xlim=(0, 1.02))
    left.legend(
        loc="lower right",
        bbox_to_anchor=(1, 0.98),
        ncols=2,
        columnspacing=0,
        handletextpad=0,
        borderpad=0,
    )
    panel(left, "a", "Other designs")
    leads = pick(gaps, regime="rich - lazy").set_index("variant")
    interval_rows(right, leads, "mean", labels, "Rich − lazy")
    panel(right, "b", "The gap")


def _laziness(area: SubFigure, laziness: pd.DataFrame) -> None:
    *weights, kernel = area.subplots(1, 3)
    for ax, letter, measure, unit in zip(
        weights, "cd", ("relative", "absolute"), ("‖ΔW‖ / ‖W₀‖", "‖ΔW‖"), strict=True
    ):
        for layer, (colour, marker) in LAYERS.items():
            rows = pick(laziness, measure=measure, part=layer)
            ax.vlines(rows["scale"], rows["low"], rows["high"], colour, lw=0.8)
            ax.plot(rows["scale"], rows["mean"], marker=marker, color=colour, label=layer)
        ax.set(xscale="log", xlabel="Initial scale", ylabel=unit)
        ax.set_xticks(rows["scale"], [f"{scale:g}" for scale in rows["scale"]])
        if measure == "relative":
            ax.set_yscale("log")
            ax.yaxis.set_major_formatter("{x:g}")
        else:
            ax.set_ylim(0)
        ax.minorticks_off()
        panel(ax, letter, f"{measure.capitalize()} weight change")
    weights[1].legend(loc="lower right")
    scales = pick(laziness, measure="kernel").groupby("scale")
    for i, (scale, rows) in enumerate(scales):
        shade = colormaps["viridis"](0.9 * i / max(len(scales) - 1, 1))
        band(kernel, rows.set_index("part"), TIMEPOINTS, shade, label=f"{scale:g}")
    time_axis(kernel, "Alignment with the start")
    kernel.set_ylim(0, 1)
    kernel.legend(title="Scale", loc="center left", bbox_to_anchor=(1, 0.5), handlelength=1)
    panel(kernel, "e", "The representation's kernel")
