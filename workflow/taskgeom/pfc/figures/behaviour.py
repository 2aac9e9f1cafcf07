"""Study 2, Figure 1: the two-stage task, and how participants and agents play it."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from taskgeom.pfc.task import COINS, LIKELY, SUCCESSORS
from taskgeom.plotting.style import (
    BLUE,
    GREY,
    ORANGE,
    SKY,
    STARS,
    arrow,
    blank,
    box,
    canvas,
    chance_line,
    label,
    panel,
    pick,
    stars,
)

GOAL_TYPES = {"specific": "specific", "nonspecific": "non-specific"}
UNCERTAINTY = {"low": (-0.2, BLUE), "high": (0.2, SKY)}  # a bar's offset and colour
PLAYERS = {"model-free": ORANGE, "model-based": SKY, "participants": "black"}


def draw_pfc_fig1(
    pfc_action_values: pd.DataFrame,
    pfc_uncertainty_effects: pd.DataFrame,
    pfc_scores: pd.DataFrame,
    pfc_players: pd.DataFrame,
    pfc_measure_correlations: pd.DataFrame,
) -> Figure:
    """Draw panels a-f."""
    counts = pfc_players["player"].value_counts()
    figure = canvas(
        7.0,
        f"c: mean over states and goals. d: mean ± SEM of {counts['participants']} participants "
        f"(dots); paired t-test, p {STARS}; dotted: chance. f: trials with a specific goal; "
        f"{counts['model-based']:,} agents of each kind play the participants' schedules.",
    )
    top, middle, bottom = figure.subfigures(3, squeeze=False, height_ratios=[0.95, 1, 1.2]).flat
    a, b, c = top.subplots(1, 3, width_ratios=[1.5, 1, 1])
    _task(a)
    _goals(b)
    _action_values(c, pfc_action_values)
    *d, e = middle.subplots(1, 3, width_ratios=[1, 1, 1.3])
    for ax, letter, measure in zip(d, ("d", ""), ("optimality", "consistency"), strict=True):
        _effect(ax, pick(pfc_uncertainty_effects, measure=measure), pfc_scores, measure)
        panel(ax, letter, f"Choice {measure}", pfc_scores)
    _definitions(e)
    pairs = pfc_measure_correlations.groupby(["x", "y"], sort=False)
    for ax, letter, (_, rows) in zip(bottom.subplots(1, 3), ("f", "", ""), pairs, strict=True):
        _players(ax, pfc_players, rows.set_index("player"))
        panel(ax, letter, "Participants and agents" if letter else "", pfc_players)
    return figure


def _task(ax: Axes) -> None:
    blank(ax)
    panel(ax, "a", "Two choices lead to a coin")
    across = np.linspace(0.1, 0.9, 4)
    places = {1: (0.5, 0.93)} | {
        first + i: (x, y) for first, y in ((2, 0.66), (6, 0.25)) for i, x in enumerate(across)
    }
    for state, place in places.items():
        box(ax, place, str(state), shape="circle")
        if state >= len(SUCCESSORS):
            label(ax, (place[0], 0.13), f"{COINS.get(state, 0)} points", size=6)
            continue
        for successors, colour, bend in zip(
            SUCCESSORS[state], (BLUE, ORANGE), (0.05, -0.05), strict=True
        ):
            for successor, line in zip(successors, "-:", strict=True):
                arrow(
                    ax,
                    place,
                    places[successor],
                    colour,
                    8,
                    linestyle=line,
                    connectionstyle=f"arc3,rad={bend}",
                )
    label(ax, (0.2, 0.9), "left", color=BLUE)
    label(ax, (0.8, 0.9), "right", color=ORANGE)
    odds = ", ".join(f"{p} if {level}" for level, p in LIKELY.items())
    label(ax, (0.5, 0.01), f"Solid arrow's probability, by uncertainty: {odds}", size=6)


def _goals(ax: Axes) -> None:
    blank(ax)
    panel(ax, "b", "Goals")
    box(ax, (0.5, 0.73), "Specific\nonly the cued coin pays;\nthe cue is drawn every trial")
    box(ax, (0.5, 0.27), "Non-specific\nany coin pays")


def _goal_axis(ax: Axes, ylabel: str) -> None:
    ax.set_xticks(range(len(GOAL_TYPES)), GOAL_TYPES.values())
    ax.set(xlabel="Goal", ylabel=ylabel)


def _action_values(ax: Axes, values: pd.DataFrame) -> None:
    panel(ax, "c", "Action-value difference")
    for level, (offset, colour) in UNCERTAINTY.items():
        rows = pick(values, uncertainty=level).set_index("goal_type").loc[list(GOAL_TYPES)]
        ax.bar(np.arange(2) + offset, rows["difference"], 0.4, color=colour, label=level)
    _goal_axis(ax, "Better - worse action (points)")
    ax.margins(y=0.4)
    ax.legend(
        title="Uncertainty (c, d)",
        title_fontsize=6.5,
        ncols=2,
        loc="upper center",
        borderpad=0,
        handlelength=1,
    )


def _effect(ax: Axes, effects: pd.DataFrame, scores: pd.DataFrame, measure: str) -> None:
    for x, goal_type in enumerate(GOAL_TYPES):
        row = pick(effects, goal_type=goal_type).iloc[0]
        for level, (offset, colour) in UNCERTAINTY.items():
            ax.bar(
                x + offset,
                row[level],
                0.4,
                color=colour,
                yerr=row[f"{level}_sem"],
                error_kw={"linewidth": 0.8},
            )
            dots = pick(scores, goal_type=goal_type, uncertainty=level)[measure]
            ax.plot(
                x + offset + np.linspace(0.05, 0.15, len(dots)),
                dots,
                ".",
                color="black",
                alpha=0.4,
                markersize=2,
            )
        ax.plot([x - 0.2, x + 0.2], [1.04, 1.04], color=GREY, linewidth=0.6)
        ax.text(x, 1.05, stars(row["p"]) or "n.s.", ha="center", va="bottom")
    chance_line(ax, 0.5)
    _goal_axis(ax, measure.capitalize())
    ax.set(ylim=(0, 1.15), yticks=np.linspace(0, 1, 5))


def _definitions(ax: Axes) -> None:
    blank(ax)
    panel(ax, "e", "Back in the same state")
    for y, goal, action, measure in (
        (0.72, "Another\ngoal", "Another\naction", "versatility (flexibility)"),
        (0.25, "The same\ngoal", "The same\naction", "consistency (stability)"),
    ):
        box(ax, (0.22, y), goal)
        box(ax, (0.78, y), action)
        arrow(ax, (0.38, y), (0.62, y))
        label(ax, (0.5, y + 0.17), measure, weight="bold")


def scatter_players(ax: Axes, players: pd.DataFrame, x: str, y: str) -> dict[str, Line2D]:
    """Draw two measures of the participants and the agents. Returns their legend's entries."""
    key = {}
    for player, colour in PLAYERS.items():
        rows, many = pick(players, player=player), player != "participants"
        size, alpha = (1.5, 0.15) if many else (9, 1.0)
        ax.scatter(rows[x], rows[y], size, colour, alpha=alpha, linewidths=0, rasterized=many)
        key[player] = Line2D([], [], color=colour, marker="o", linestyle="", label=player)
    ax.set(xlabel=x.capitalize(), ylabel=y.capitalize())
    return key


def _players(ax: Axes, players: pd.DataFrame, correlations: pd.DataFrame) -> None:
    key = scatter_players(ax, players, *correlations[["x", "y"]].iloc[0])
    for player, entry in key.items():
        entry.set_label(f"{player}, r = {correlations.loc[player, 'r']:.3f}")
    ax.legend(
        handles=[*key.values()],
        loc="upper center",
        bbox_to_anchor=(0.5, -0.22),
        handletextpad=0,
        labelspacing=0.2,
    )
