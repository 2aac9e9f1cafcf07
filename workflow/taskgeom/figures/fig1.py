"""Study 1, Figure 1: the task, the network, and generalisation by initial scale."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from taskgeom.cpro.task import FEATURES, N_RESPONSES, N_RULE_INPUTS, RULES, encode, make_trials
from taskgeom.figures.sketch import arrow, blank, box, label
from taskgeom.figures.style import BLUE, GREY, VERMILION, panel, pick
from taskgeom.figures.sweeps import accuracy_by_scale, sweep_canvas
from taskgeom.figures.timecourses import time_axis


def draw(cpro_accuracy: pd.DataFrame, cpro_accuracy_networks: pd.DataFrame) -> Figure:
    """Draw panels A-D."""
    seeds, epochs = cpro_accuracy["n"].max(), cpro_accuracy["epoch"].max()
    figure = sweep_canvas(
        4.8,
        f"D: mean ± SD of {seeds} seeds after {epochs} epochs; pale dots are single networks. "
        "Dotted: chance.",
        cpro_accuracy,
    )
    axes = figure.subplot_mosaic("AB\nCD", height_ratios=[1.15, 1])
    _question(axes["A"])
    _trial(axes["B"])
    _network(axes["C"])
    accuracy_by_scale(axes["D"], cpro_accuracy, cpro_accuracy_networks)
    panel(axes["D"], "D", "Generalisation")
    return figure


def _question(ax: Axes) -> None:
    blank(ax)
    panel(ax, "A", "Do a network's dynamics explain how it generalises?")
    box(ax, (0.5, 0.88), "Initial scale of the recurrent weights")
    for x, feature in ((0.17, "Stimulus"), (0.5, "Context"), (0.83, "Response")):
        box(ax, (x, 0.5), f"{feature}\ngeometry over time")
        arrow(ax, (0.5, 0.82), (x, 0.59))
        arrow(ax, (x, 0.41), (0.25 + x / 2, 0.19))
    box(ax, (0.5, 0.12), "Accuracy in four contexts never trained on")


def _trial(ax: Axes) -> None:
    trial = pick(make_trials(), logic="AND", sensory="RED", motor="LMID", stim1=3, stim2=5)
    panel(ax, "B", "One trial's inputs: AND, RED, LMID")
    inputs = np.ma.masked_equal(encode(trial)[0].T, 0)
    rows, columns = np.indices(np.add(inputs.shape, 1)) - 0.5
    ax.pcolormesh(columns, rows, inputs, cmap=ListedColormap([BLUE]))
    time_axis(ax, "Input")
    names = [*RULES["sensory"], *RULES["logic"], *RULES["motor"]]
    pairs = N_RULE_INPUTS + 0.5 + 2 * np.arange(len(FEATURES))
    ax.set_yticks([*range(N_RULE_INPUTS), *pairs], [*names, *FEATURES], size=5.5)
    for edge in (3.5, 7.5, 11.5, *(pairs[:-1] + 1)):
        ax.axhline(edge, color=GREY, linewidth=0.3)
    ax.invert_yaxis()


def _network(ax: Axes) -> None:
    blank(ax)
    panel(ax, "C", "The network")
    box(ax, (0.12, 0.5), "12 rule and\n8 stimulus\ninputs")
    box(ax, (0.5, 0.5), "Recurrent units\nlayer norm, ReLU")
    box(ax, (0.88, 0.5), f"{N_RESPONSES} fingers,\nread at Resp")
    arrow(ax, (0.23, 0.5), (0.35, 0.5))
    arrow(ax, (0.65, 0.5), (0.76, 0.5))
    arrow(ax, (0.57, 0.6), (0.43, 0.6), connectionstyle="arc3,rad=1.3")
    label(ax, (0.5, 0.84), "weights start at scale × Xavier normal")
    label(ax, (0.3, 0.2), "small scale: rich", color=BLUE)
    label(ax, (0.7, 0.2), "large scale: lazy", color=VERMILION)
