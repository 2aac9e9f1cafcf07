"""Controls for study 2's behaviour: correlations, the effect of uncertainty, and surrogates."""

import pandas as pd
from matplotlib.figure import Figure

from taskgeom.figures.intervals import interval_rows
from taskgeom.figures.style import SKY, canvas, panel, pick

VARIANTS = {
    "paper": "as in the paper",
    "no first visits": "without first visits",
    "real transitions": "by real transitions",
    "stuck": "stuck only",
    "stuck, real transitions": "stuck, by real transitions",
    "not stuck": "the others only",
}
GOALS = {"specific": "specific goal", "nonspecific": "any coin"}


def draw(
    controls_correlations: pd.DataFrame,
    controls_effects: pd.DataFrame,
    controls_surrogates: pd.DataFrame,
) -> Figure:
    """Draw panels a-c."""
    figure = canvas(
        5.4,
        "a: Pearson r under specific goals, with its 95% bootstrap interval (line) and its range "
        "when one participant is left out (band). b: mean and 95% t interval. c: median and "
        "central 95% of 1,000 surrogate groups. Stuck: participants for whom three transitions "
        "stayed at 0.9 under high uncertainty. Dotted: no effect.",
    )
    top, middle, bottom = figure.subfigures(3, squeeze=False, height_ratios=[1, 1, 0.62]).flat
    counts = controls_correlations.groupby("variant")["n"].max()
    labels = {key: f"{text} ({counts[key]})" for key, text in VARIANTS.items() if key in counts}
    pairs = controls_correlations.groupby(["x", "y"], sort=False)
    axes = top.subplots(1, len(pairs), sharex=True, sharey=True)
    for ax, ((x, y), rows) in zip(axes, pairs, strict=True):
        rows = interval_rows(ax, rows.set_index("variant"), "r", labels, "Pearson r")
        ax.hlines(range(len(rows)), rows["loo_low"], rows["loo_high"], SKY, lw=5, zorder=1)
        ax.locator_params(axis="x", nbins=5)
        panel(ax, "a" if ax is axes[0] else "", f"{x.capitalize()} and {y}", rows)

    cells = [(measure, goal) for measure in ("optimality", "consistency") for goal in GOALS]
    axes = middle.subplots(1, len(cells), sharex=True, sharey=True)
    for ax, (measure, goal) in zip(axes, cells, strict=True):
        rows = pick(controls_effects, measure=measure, goal_type=goal).set_index("variant")
        interval_rows(ax, rows, "mean", labels, "Low − high uncertainty")
        panel(ax, "b" if ax is axes[0] else "", f"{measure.capitalize()}, {GOALS[goal]}", rows)

    ax, players = bottom.subplots(), controls_surrogates.set_index("player")
    interval_rows(ax, players, "r", {name: name for name in players.index[:3]}, "Pearson r")
    ax.set_xlim(-1, 1)
    panel(ax, "c", "Versatility and consistency, in surrogates of the participants", players)
    return figure
