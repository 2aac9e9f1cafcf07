"""The figures of study 1's controls."""

from string import ascii_lowercase

import pandas as pd
from matplotlib import colormaps
from matplotlib.figure import Figure, SubFigure
from matplotlib.lines import Line2D
from matplotlib.typing import LineStyleType

from taskgeom.cpro.figures.panels import sweep_canvas, time_axis
from taskgeom.cpro.task import RULES, TIMEPOINTS
from taskgeom.plotting.intervals import band, interval_rows, points
from taskgeom.plotting.style import BLUE, GREEN, GREY, ORANGE, chance_line, panel, pick
from taskgeom.regimes.panels import REGIMES

LAYERS = {"input": (ORANGE, "s"), "recurrent": (BLUE, "o"), "readout": (GREEN, "^")}
SCOPES = {"across": ("across scales", GREY, "-"), "within": ("within a scale", GREEN, "--")}

CURVES = [
    *((feature, "all") for feature in ("stimulus", "context", "response", "contingency")),
    *((f, t) for f in ("response", "contingency") for t in ("closure", "integration")),
    *((f, t) for f in ("stim1", "stim2") for t in ("relevant", "irrelevant")),
    *((f, t) for f in ("stimulus", "context") for t in ("closure", "integration")),
    *((domain, "all") for domain in RULES),
]
DECODERS: dict[str, tuple[LineStyleType, float]] = {
    "random folds": ("-", 1.3),
    "copy-free": ("--", 1.1),
    "untrained": ((0, (3, 1, 1, 1)), 0.7),
}


def draw_controls_networks(
    cpro_accuracy: pd.DataFrame,
    controls_gap: pd.DataFrame,
    controls_laziness: pd.DataFrame,
    controls_slopes: pd.DataFrame,
) -> Figure:
    """Controls for study 1's generalisation: other designs, laziness, and slopes within a scale."""
    figure = sweep_canvas(
        6.2,
        f"Means with 95% t intervals. a, b: {controls_gap['n'].max()} seeds, trained for "
        f"{controls_gap['epochs'].max()} epochs. c-e: {controls_laziness['n'].max()} seeds per "
        f"scale. f: the models of Figure 3 on {controls_slopes['n'].max()} networks, with 95% "
        "intervals from a jackknife over seeds. Grey columns: a stimulus is shown. Dotted: chance, "
        "or no effect.",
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
        points(left, rows.index + shift, rows, colour, marker, horizontal=True, label=regime)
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
            points(ax, rows["scale"], rows, colour, f"{marker}-", label=layer)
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


def draw_controls_decoding(cpro_accuracy: pd.DataFrame, controls_decoding: pd.DataFrame) -> Figure:
    """Study 1's decoding curves beside their baselines."""
    figure = sweep_canvas(
        7.6,
        f"Mean and 95% t interval of {controls_decoding['n'].max()} seeds. Copy-free folds hold "
        "out whole contexts for a stimulus, and whole first stimuli for all else. Inputs: the same "
        "decoder on all that has been shown so far. Grey columns: a stimulus is shown. "
        "Dotted: 1 / classes.",
        cpro_accuracy,
    )
    axes = figure.subplots(5, 4, sharex=True, sharey=True)
    for ax, letter, (feature, subset) in zip(axes.flat, ascii_lowercase, CURVES, strict=False):
        rows = pick(controls_decoding, feature=feature, trials=subset).set_index("timepoint")
        band(ax, pick(rows, regime="rich", decoder="inputs"), TIMEPOINTS, "black", linewidth=0.8)
        for regime, (colour, _) in REGIMES.items():
            for decoder, (line, width) in DECODERS.items():
                curve = pick(rows, regime=regime, decoder=decoder)
                band(ax, curve, TIMEPOINTS, colour, linestyle=line, linewidth=width)
        chance_line(ax, rows["chance"].iloc[0])
        time_axis(ax, "Decoding accuracy" if ax in axes[:, 0] else "")
        ax.set_ylim(-0.04, 1.04)
        name = f"{feature} rule" if feature in RULES else feature
        panel(ax, letter, name.capitalize() + ("" if subset == "all" else f", {subset}"))
    key = [Line2D([], [], color=colour, label=regime) for regime, (colour, _) in REGIMES.items()]
    key += [Line2D([], [], c=GREY, ls=ls, lw=lw, label=n) for n, (ls, lw) in DECODERS.items()]
    key.append(Line2D([], [], color="black", linewidth=0.8, label="inputs"))
    axes[-1, -1].axis("off")
    axes[-1, -1].legend(handles=key, loc="center")
    return figure


def draw_controls_dimensionality(
    cpro_accuracy: pd.DataFrame, controls_dimensionality: pd.DataFrame
) -> Figure:
    """Study 1's participation ratios under each convention."""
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
