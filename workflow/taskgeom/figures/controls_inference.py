"""Study 2's decoding under two nulls, its prevalence, and the audit of confounds."""

import pandas as pd
from matplotlib.figure import Figure

from taskgeom.figures.intervals import interval_rows, legend_below, roi_intervals
from taskgeom.figures.regions import analysed, footnotes
from taskgeom.figures.style import BLUE, GREEN, GREY, ORANGE, PURPLE, canvas, panel, pick

TARGETS = {"goal": "Goal", "uncertainty_specific": "Uncertainty"}
NULLS = {"trials": ("shuffled trials", GREY), "blocks": ("shuffled blocks", BLUE)}
CONFOUNDS = {
    name: (name, colour)
    for name, colour in zip(
        ("actions", "states", "reward", "time"), (BLUE, ORANGE, GREEN, PURPLE), strict=True
    )
}


def draw(
    pfc_rois: pd.DataFrame,
    controls_nulls: pd.DataFrame,
    controls_confounds: pd.DataFrame,
    controls_audit: pd.DataFrame,
) -> Figure:
    """Draw a column for the goal, and one for uncertainty under specific goals."""
    rois = analysed(pfc_rois)
    figure = canvas(
        8.2,
        f"{controls_nulls['n'].max()} participants (c: {controls_confounds['n'].max()}) "
        "under specific goals, over hemispheres and S1 "
        "to fix'. a: 95% intervals from each null. b: the share of people with an effect, down to "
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
