"""Study 1's decoding curves beside their baselines."""

from string import ascii_lowercase

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.typing import LineStyleType

from taskgeom.cpro.task import RULES, TIMEPOINTS
from taskgeom.figures.intervals import band
from taskgeom.figures.style import GREY, chance_line, panel, pick
from taskgeom.figures.sweeps import sweep_canvas
from taskgeom.figures.timecourses import REGIMES, time_axis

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


def draw(cpro_accuracy: pd.DataFrame, controls_decoding: pd.DataFrame) -> Figure:
    """Draw a panel per curve of CURVES."""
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
                own = pick(rows, regime=regime, decoder=decoder)
                band(ax, own, TIMEPOINTS, colour, linestyle=line, linewidth=width)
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
