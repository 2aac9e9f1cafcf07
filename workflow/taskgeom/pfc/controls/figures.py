"""The figures of study 2's controls."""

import pandas as pd
from matplotlib.figure import Figure

from taskgeom.pfc.figures.panels import roi_intervals
from taskgeom.pfc.figures.rois import analysed, footnotes
from taskgeom.plotting.intervals import interval_rows, legend_below
from taskgeom.plotting.style import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PALE,
    PURPLE,
    SKY,
    canvas,
    panel,
    pick,
)

VARIANTS = {
    "paper": "as in the paper",
    "no first visits": "without first visits",
    "real transitions": "by real transitions",
    "stuck": "stuck only",
    "stuck, real transitions": "stuck, by real transitions",
    "not stuck": "the others only",
}
GOALS = {"specific": "specific goal", "nonspecific": "any coin"}

SOURCES = {
    "data": ("data", "black"),
    "additive": ("additive surrogate", GREEN),
    "goal only": ("goal-only surrogate", BLUE),
    "uncertainty only": ("uncertainty-only surrogate", ORANGE),
}
COMPARISONS = {
    "ccgp / goal": ("CCGP / goal shattering", BLUE),
    "ccgp / within": ("CCGP / within a level", ORANGE),
    "parallelism / ceiling": ("parallelism / ceiling", PURPLE),
}

TARGETS = {"goal": "Goal", "uncertainty_specific": "Uncertainty"}
NULLS = {"trials": ("shuffled trials", GREY), "blocks": ("shuffled blocks", BLUE)}
CONFOUNDS = {
    name: (name, colour)
    for name, colour in zip(
        ("actions", "states", "reward", "time"), (BLUE, ORANGE, GREEN, PURPLE), strict=True
    )
}


def draw_controls_behaviour(
    controls_correlations: pd.DataFrame,
    controls_effects: pd.DataFrame,
    controls_surrogates: pd.DataFrame,
) -> Figure:
    """Controls for study 2's behaviour: correlations, the effect of uncertainty, and surrogates."""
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


def draw_controls_codes(
    pfc_rois: pd.DataFrame, controls_codes: pd.DataFrame, controls_equivalence: pd.DataFrame
) -> Figure:
    """Shattering profiles beside surrogates, with tests of interaction and equivalence."""
    rois, table = analysed(pfc_rois), controls_codes
    figure = canvas(
        7.0,
        f"Mean and 95% t interval of {table['n'].max()} participants, over hemispheres and S1 to "
        "fix'. e: the share of the variance between conditions that no additive code explains. "
        "f: cosines between sessions. g: ratios of the excess over chance, with 90% Fieller "
        "intervals, where the divisor is clearly above chance; grey: equivalent. "
        f"Dotted: chance, or no effect.{footnotes(rois)}",
    )
    top, middle, bottom = figure.subfigures(3, squeeze=False, height_ratios=[2, 1.1, 1]).flat
    kinds = ("goal", "uncertainty", "linear", "nonlinear")
    for ax, letter, kind in zip(top.subplots(2, 2, sharey=True).flat, "abcd", kinds, strict=True):
        roi_intervals(ax, pick(table, target=kind), rois, "source", SOURCES)
        ax.set_ylabel("Accuracy − 0.5")
        panel(ax, letter, f"{kind.capitalize()} dichotomies", table)
    top.legend(*ax.get_legend_handles_labels(), loc="outside lower center", ncols=len(SOURCES))

    left, right = middle.subplots(1, 2)
    roi_intervals(left, table, rois, "target", {"interaction": ("", "black")})
    left.set_ylabel("Share of the variance")
    panel(left, "e", "Interaction of goal and uncertainty", table)
    cosines = {"parallelism": ("parallelism", PURPLE), "ceiling": ("ceiling", "black")}
    roi_intervals(right, table, rois, "target", cosines)
    right.set_ylabel("Cosine")
    legend_below(right, 2)
    panel(right, "f", "Parallelism and its reliability ceiling", table)

    ax = bottom.subplots()
    ax.axhspan(
        *controls_equivalence[["margin_low", "margin_high"]].iloc[0],
        color=PALE,
        linewidth=0,
        zorder=0,
    )
    roi_intervals(ax, controls_equivalence, rois, "comparison", COMPARISONS)
    ax.set(ylabel="Ratio", ylim=(-0.5, 2))
    legend_below(ax, 3)
    panel(ax, "g", "Equivalence", table)
    return figure


def draw_controls_inference(
    pfc_rois: pd.DataFrame,
    controls_nulls: pd.DataFrame,
    controls_confounds: pd.DataFrame,
    controls_audit: pd.DataFrame,
) -> Figure:
    """Study 2's decoding under two nulls, its prevalence, and the audit of confounds."""
    rois = analysed(pfc_rois)
    figure = canvas(
        8.2,
        f"{controls_nulls['n'].max()} participants (c: {controls_confounds['n'].max()}) "
        "under specific goals, over hemispheres and S1 "
        "to fix'. a: the excess over each null, with its 95% t interval. b: the share of people "
        "with an effect, down to "
        "its one-sided 95% bound. c-e: mean and 95% t interval, each level against the rest. "
        "e: against equally few trials that are not balanced. "
        f"Dotted: chance, or no effect.{footnotes(rois)}",
    )
    axes = figure.subplots(5, 2, sharey="row", height_ratios=[1, 1, 0.55, 1, 1])
    for column, (target, name) in zip(axes.T, TARGETS.items(), strict=True):
        letters = "abcde" if target == "goal" else [""] * 5
        nulls, audit = (
            pick(controls_nulls, target=target),
            pick(controls_audit, target=name.lower()),
        )
        shares = nulls.assign(
            mean=nulls["prevalence"], low=nulls["prevalence_low"], high=nulls["prevalence"]
        )
        roi_intervals(column[0], nulls, rois, "null", NULLS)
        roi_intervals(column[1], shares, rois, "null", NULLS)
        column[1].set_ylim(-0.05, 1.05)
        legend_below(column[1], 2)
        guesses = pick(controls_confounds, measure="predictability", target=name.lower())
        excess = guesses.set_index("confound")[["mean", "low", "high"]] - 0.5
        interval_rows(column[2], excess, "mean", {c: c for c in CONFOUNDS}, "Accuracy − 0.5")
        for ax, sample in zip(column[3:], ("balanced", "balanced - thinned"), strict=True):
            roi_intervals(ax, pick(audit, sample=sample), rois, "confound", CONFOUNDS)
        legend_below(column[4], 4)
        for ax, letter, (title, unit, data) in zip(
            column,
            letters,
            (
                ("decoding against each null", "Accuracy − null", nulls),
                ("prevalence", "Share of people", nulls),
                ("predicted from behaviour alone", "", guesses),
                ("decoding, balanced on a confound", "Accuracy − 0.5", audit),
                ("what the balancing costs", "Change in accuracy", audit),
            ),
            strict=True,
        ):
            ax.set_ylabel(unit)
            panel(ax, letter, f"{name}: {title}", data)
    return figure
