"""The agents, fitted to each person."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from taskgeom.pfc.behaviour.scores import MEASURES
from taskgeom.plotting.intervals import side_by_side
from taskgeom.plotting.style import GREEN, GREY, ORANGE, SKY, canvas, chance_line, panel, pick

MODELS = {
    "model_free": ("model-free", ORANGE, "s"),
    "model_based": ("model-based", SKY, "^"),
    "mixture": ("mixture", GREEN, "o"),
}
PARAMETERS = {  # with the scale of their axes
    "inverse_temperature": ("Inverse temperature", "log"),
    "learning_rate": ("Learning rate", "log"),
    "model_based_weight": ("Model-based weight", "linear"),
    "repetition": ("Repetition (points)", "linear"),
    "lapse": ("Lapse rate", "linear"),
}


def draw_fits(fits: pd.DataFrame, fits_participants: pd.DataFrame) -> Figure:
    """Which model fits best, what a fit recovers, and what the fitted models play like."""
    figure = canvas(
        6.4,
        "a: mean and 95% t interval across people; dotted: random choices. b, c: agents with each "
        "person's fitted parameters play that person's schedule, and are fitted again. c, d: a "
        "point per person, and r is Pearson's; dashed: equality. d: under specific goals. The "
        "agents are models, and no evidence about brains.",
    )
    top, middle, bottom = figure.subfigures(3, squeeze=False, height_ratios=[1, 0.8, 1.1]).flat
    a, b = top.subplots(1, 2)
    cohorts = fits_participants.groupby("cohort")["subject"].nunique()
    labels = {name: f"{name} cohort (n = {n})" for name, n in cohorts.items()}
    side_by_side(a, pick(fits, statistic="held_out"), "part", labels, "model", MODELS, ms=3.5)
    chance_line(a, np.log(0.5))
    a.set_ylabel("Log likelihood per choice")
    a.legend(loc="center left", bbox_to_anchor=(1, 0.5), handletextpad=0)
    panel(a, "a", "Held-out sessions", fits)
    _confusion(b, pick(fits, statistic="chosen"))
    panel(b, "b", "Model recovery (simulated agents)")

    mixture = pick(fits_participants, model="mixture")
    recovery = pick(fits, statistic="recovery", model="mixture").set_index("part")["mean"]
    for ax, (name, (title, scale)) in zip(middle.subplots(1, 5), PARAMETERS.items(), strict=True):
        ax.plot(mixture[name], mixture[f"recovered_{name}"], "o", color=GREEN, alpha=0.6, mew=0)
        ax.set(xscale=scale, yscale=scale, xlabel=title)
        for axis in (ax.xaxis, ax.yaxis):  # the style has no mathtext for powers of ten
            axis.set_major_formatter("{x:g}")
        ax.minorticks_off()
        first = name == "inverse_temperature"
        _equality(ax, "Recovered from the mixture" if first else "")
        panel(ax, "c" if first else "", f"r = {recovery[name]:.2f}")

    for ax, measure in zip(bottom.subplots(1, 3), MEASURES, strict=True):
        r = pick(fits, statistic="prediction", part=measure).set_index("model")["mean"]
        for model, (name, colour, marker) in MODELS.items():
            people, text = pick(fits_participants, model=model), f"{name}, r = {r[model]:.2f}"
            ax.plot(
                people[measure], people[f"predicted_{measure}"], marker, color=colour, label=text
            )
        ax.set_xlabel(f"The person's {measure}")
        _equality(ax, "Their fitted model's")
        ax.legend(loc="upper center", bbox_to_anchor=(0.5, -0.25), handletextpad=0)
        panel(ax, "d" if measure == MEASURES[0] else "", measure.capitalize(), fits)
    return figure


def _equality(ax: Axes, ylabel: str) -> None:
    ends = [min(*ax.get_xlim(), *ax.get_ylim()), max(*ax.get_xlim(), *ax.get_ylim())]
    ax.plot(ends, ends, "--", color=GREY, linewidth=0.6)
    ax.set(xlim=ends, ylim=ends, ylabel=ylabel)


def _confusion(ax: Axes, chosen: pd.DataFrame) -> None:
    shares = chosen.pivot(index="model", columns="part", values="mean").loc[[*MODELS], [*MODELS]]
    ax.imshow(shares, cmap="Greys", vmin=0, vmax=1, aspect="auto")
    for (row, column), share in np.ndenumerate(shares.to_numpy()):
        ink = "white" if share > 0.5 else "black"
        ax.text(column, row, f"{share:.0%}", ha="center", va="center", color=ink)
    names = [name for name, _, _ in MODELS.values()]
    ax.set_xticks(range(len(names)), names)
    ax.set_yticks(range(len(names)), names)
    ax.set(xlabel="The model that BIC prefers", ylabel="The model that played")
