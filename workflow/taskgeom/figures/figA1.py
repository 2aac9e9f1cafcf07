"""Study 1, Figure A1: loss and accuracy over training."""

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.figure import Figure

from taskgeom.cpro.task import N_RESPONSES
from taskgeom.figures.style import chance_line, panel, pick
from taskgeom.figures.sweeps import sweep_canvas

PANELS = {
    "A": ("train", "loss", "Training loss"),
    "B": ("train", "accuracy", "Training accuracy"),
    "C": ("test", "loss", "Held-out loss"),
    "D": ("test", "accuracy", "Held-out accuracy"),
}


def draw(cpro_accuracy: pd.DataFrame, cpro_learning: pd.DataFrame) -> Figure:
    """Draw panels A-D."""
    figure = sweep_canvas(
        4.2,
        f"Mean of {cpro_learning['n'].max()} seeds, ± SD for accuracy. Each point scores all "
        "trials of the 60 training or 4 held-out contexts. Dotted: chance.",
        cpro_accuracy,
    )
    axes = figure.subplot_mosaic("AB\nCD")
    scales = sorted(cpro_learning["scale"].unique())
    colours = colormaps["viridis"](np.linspace(0, 0.9, len(scales)))
    for letter, (split, score, title) in PANELS.items():
        ax = axes[letter]
        for scale, colour in zip(scales, colours, strict=True):
            rows = pick(cpro_learning, scale=scale, split=split, score=score)
            epoch, mean, sd = rows["epoch"], rows["mean"], rows["sd"]
            ax.plot(epoch, mean, "o-", color=colour, label=f"{scale:g}")
            if score == "accuracy":
                ax.fill_between(epoch, mean - sd, mean + sd, color=colour, alpha=0.2, linewidth=0)
        if score == "loss":
            ax.set(yscale="log", xlabel="Epoch", ylabel="Cross-entropy (nats)")
            # The default labels of a log axis are mathtext, which the style turns off.
            ax.yaxis.set_major_formatter("{x:g}")
            ax.yaxis.set_minor_formatter("")
            ax.set_ylim(top=max(10, ax.get_ylim()[1]), bottom=min(0.1, ax.get_ylim()[0]))
        else:
            ax.set(ylim=(0, 1.05), xlabel="Epoch", ylabel="Accuracy")
        chance_line(ax, np.log(N_RESPONSES) if score == "loss" else 1 / N_RESPONSES)
        panel(ax, letter, title)
    axes["B"].legend(title="Initial scale", loc="center right", ncols=3)
    return figure
