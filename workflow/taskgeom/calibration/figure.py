"""The calibration of study 2: regimes, false positives and power."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from taskgeom.pfc.figures.panels import DICHOTOMY_COLOURS
from taskgeom.plotting.style import (
    BLUE,
    GREY,
    ORANGE,
    PALE,
    PURPLE,
    SKY,
    canvas,
    chance_line,
    panel,
    pick,
)

REGIMES = ("compressed", "factorised", "nonlinear")
PROFILE = {
    **{("shattering", kind): (f"{kind} SD", colour) for kind, colour in DICHOTOMY_COLOURS.items()},
    ("generalisation", "ccgp"): ("CCGP", SKY),
}
POWER = {
    ("decoding", "goal"): ("goal decoding", BLUE, "o"),
    ("decoding", "uncertainty_specific"): ("uncertainty decoding", ORANGE, "s"),
    ("generalisation", "ccgp"): ("CCGP", SKY, "^"),
    ("shattering", "linear - nonlinear"): ("linear - nonlinear SD", PURPLE, "D"),
}
ANALYSES = {
    "decoding": "decoding:",
    "shattering": "SD:",
    "generalisation": "goal:",
    "rank, excess": "excess rank:",
    "rank, all_conditions": "rank, equalised over all:",
    "rank, per_goal_type": "rank, equalised per goal type:",
}
PUBLISHED_POINTS = (1.8, 5.5)  # decoding in vlPFC, dlPFC and OFC, as in resources/claims.yaml


def draw_calibration(calibration: pd.DataFrame, calibration_profiles: pd.DataFrame) -> Figure:
    """Draw panels a-e."""
    null = pick(calibration, part="false positives")
    groups, n = null[["groups", "n"]].iloc[0]
    figure = canvas(
        7.8,
        f"Planted BOLD in one mask. Each rate is over {groups:,} groups of {n}, one per schedule, "
        f"from pools of {calibration['pool'].min()} to {calibration['pool'].max()} participants. "
        "a: mean ± SEM of the pool; dotted: chance. c-e: two-tailed t-tests, with 95% "
        "bootstrap intervals; dotted: 5%. d, e: a factorised code. Grey: the decoding accuracies "
        "reported for the three prefrontal ROIs.",
    )
    top, bottom = figure.subfigures(2, squeeze=False, height_ratios=[1, 1.75]).flat
    effects = sorted(calibration_profiles["effect"].unique())
    *a, b = top.subplots(1, len(effects) + 1)
    for ax, effect in zip(a, effects, strict=True):
        _profiles(ax, pick(calibration_profiles, effect=effect))
        panel(ax, "a" if ax is a[0] else "", f"Profiles at effect {effect:g}", calibration)
    top.legend(*a[0].get_legend_handles_labels(), loc="outside lower left", ncols=len(PROFILE))
    _readings(b, pick(calibration, part="regimes"))
    axes = bottom.subplot_mosaic("cd\nce")
    _false_positives(axes["c"], null)
    _power(axes["d"], axes["e"], pick(calibration, part="power").sort_values("effect"))
    for ax, letter, title in (
        (b, "b", "Groups by reading (%)"),
        (axes["c"], "c", "False positives"),
        (axes["d"], "d", "Power by planted effect"),
        (axes["e"], "e", "Power by measured effect"),
    ):
        panel(ax, letter, title, calibration)
    return figure


def _profiles(ax: Axes, means: pd.DataFrame) -> None:
    width = 0.8 / len(PROFILE)
    for at, ((analysis, target), (name, colour)) in enumerate(PROFILE.items()):
        rows = pick(means, analysis=analysis, target=target).set_index("geometry").loc[[*REGIMES]]
        x = np.arange(len(REGIMES)) + width * (at - (len(PROFILE) - 1) / 2)
        errors = {"yerr": 100 * rows["sem"], "error_kw": {"linewidth": 0.7}}
        ax.bar(x, 100 * rows["mean"], width, color=colour, label=name, **errors)
    ax.set_xticks(range(len(REGIMES)), REGIMES)
    ax.set(xlabel="Planted", ylabel="Points above chance")
    chance_line(ax, 0)


def _readings(ax: Axes, rates: pd.DataFrame) -> None:
    table = rates.pivot(index=["effect", "geometry"], columns="target", values="rate")
    table = 100 * table[["none", *REGIMES]]
    ax.imshow(table, cmap="Blues", vmin=0, vmax=100, aspect="auto")
    for (y, x), share in np.ndenumerate(table.to_numpy()):
        colour = "white" if share > 55 else "black"
        ax.text(x, y, f"{share:.0f}", ha="center", va="center", size=6, color=colour)
    ax.set_xticks(range(table.shape[1]), table.columns, rotation=20, ha="right")
    ax.set_yticks(range(len(table)), [f"{name} {effect:g}" for effect, name in table.index])
    ax.set(xlabel="Read as", ylabel="Planted, and effect")


def _errors(rows: pd.DataFrame) -> np.ndarray:
    return np.array([100 * (rows["rate"] - rows["low"]), 100 * (rows["high"] - rows["rate"])])


def _false_positives(ax: Axes, rows: pd.DataFrame) -> None:
    y = np.arange(len(rows))
    ax.errorbar(100 * rows["rate"], y, xerr=_errors(rows), fmt="o", color=BLUE, elinewidth=0.7)
    names = rows["analysis"].map(ANALYSES) + " " + rows["target"].str.replace("_", " ")
    ax.set_yticks(y, names.str.replace("ccgp", "CCGP"))
    ax.axvline(5, color=GREY, linestyle=(0, (1, 2)), linewidth=0.8)
    ax.set(xlabel="Significant groups (%)", xlim=(0, None), ylim=(len(rows) - 0.5, -0.5))


def _power(by_planted: Axes, by_measured: Axes, rates: pd.DataFrame) -> None:
    for at, ((analysis, target), (name, colour, marker)) in enumerate(POWER.items()):
        rows = pick(rates, analysis=analysis, target=target)
        apart = 0.008 * rates["effect"].max() * (at - 1.5)  # so that the intervals all show
        for ax, x in ((by_planted, rows["effect"] + apart), (by_measured, 100 * rows["excess"])):
            y, errors = 100 * rows["rate"], _errors(rows)
            ax.errorbar(x, y, errors, color=colour, marker=marker, elinewidth=0.6, label=name)
    by_measured.axvspan(*PUBLISHED_POINTS, color=PALE, zorder=0)
    for ax, unit in ((by_planted, "Effect (noise SDs)"), (by_measured, "Points above chance")):
        ax.set(xlabel=unit, ylabel="Significant groups (%)", ylim=(-3, 103))
        chance_line(ax, 5)
    by_measured.legend(loc="upper center", bbox_to_anchor=(0.5, -0.25), ncols=2)
