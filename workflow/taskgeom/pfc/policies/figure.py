"""Networks that learn the two-stage task from reward."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from taskgeom.pfc.behaviour.scores import PAIRS
from taskgeom.pfc.figures.behaviour import GOAL_TYPES, scatter_players
from taskgeom.pfc.policies.statistics import per_network
from taskgeom.plotting.intervals import side_by_side
from taskgeom.plotting.style import (
    BLUE,
    GREEN,
    GREY,
    PURPLE,
    VERMILION,
    canvas,
    chance_line,
    panel,
    pick,
)

FAMILIES = {
    name: (name, colour, marker)
    for name, colour, marker in (
        ("compressed", VERMILION, "s"),
        ("factorised", BLUE, "^"),
        ("nonlinear", PURPLE, "v"),
        ("recurrent", GREEN, "D"),
    )
}
GEOMETRY = {
    **{f"shattering {kind}": kind for kind in ("goal", "uncertainty", "linear", "nonlinear")},
    "generalisation within": "goal,\nwithin",
    "generalisation ccgp": "goal,\nCCGP",
}
TESTS = {
    "intact left_out": "trained",
    "untrained left_out": "never\ntrained",
    "intact specific": "true\nsignal",
    "noisy specific": "noisy\nsignal",
    "wrong specific": "wrong\nsignal",
}


def draw_policies(
    policies: pd.DataFrame, policies_networks: pd.DataFrame, pfc_players: pd.DataFrame
) -> Figure:
    """Behaviour beside people and agents, geometry, and the tests of the paper's idea."""
    figure = canvas(
        7.4,
        f"These are {policies['protocol'].iloc[0]}. a, g: a point per network, under specific "
        "goals. b-f: means with 95% t intervals across seeds. b: dashed is the best policy that "
        "ignores uncertainty. c, d: at the first choice, with added noise; the first four of c are "
        "types of dichotomy. e, f: left of the line, the one combination that a twin network never "
        "met; right of it, all specific goals. Dotted: chance.",
    )
    top, middle, bottom = figure.subfigures(3, squeeze=False, height_ratios=[1.25, 1, 1]).flat
    networks = per_network(policies_networks)
    for ax, letter, (x, y) in zip(top.subplots(1, 3), ("a", "", ""), PAIRS, strict=True):
        key = scatter_players(ax, pfc_players, x, y)
        _families(ax, networks, x, y)
        panel(ax, letter, "People, agents and networks" if letter else "", pfc_players)
    families = ax.get_legend_handles_labels()[0]
    top.legend(
        handles=[*key.values(), *families], loc="outside lower center", ncols=7, columnspacing=1
    )

    b, c, d = middle.subplots(1, 3, width_ratios=[1.1, 2.6, 0.6])
    regret = pick(policies, test="intact", measure="regret")
    _means(b, regret, "trials", GOAL_TYPES, "Points lost per trial")
    beyond = pick(policies, test="intact", measure="regret - blind", family="recurrent")["mean"]
    blind = pick(regret, trials="nonspecific", family="recurrent")["mean"].item() - beyond.item()
    b.hlines(blind, 0.55, 1.45, GREY, "--", lw=0.8)
    panel(b, "b", "Against the optimal policy")
    geometry = pick(policies, test="geometry")
    _means(
        c,
        geometry.assign(key=geometry["trials"] + " " + geometry["measure"]),
        "key",
        GEOMETRY,
        "Accuracy",
    )
    chance_line(c, 0.5)
    panel(c, "c", "Shattering and generalisation")
    _means(d, geometry, "measure", {"parallelism": "goal"}, "Cosine")
    chance_line(d, 0)
    panel(d, "d", "Parallelism")

    *tests, g = bottom.subplots(1, 3, width_ratios=[1.4, 1.4, 1])
    table = policies.assign(key=policies["test"] + " " + policies["trials"])
    for ax, letter, measure in zip(tests, "ef", ("optimality", "consistency"), strict=True):
        _means(ax, pick(table, measure=measure), "key", TESTS, measure.capitalize())
        ax.axvline(1.5, color=GREY, linewidth=0.5)
        chance_line(ax, 0.5)
        panel(ax, letter, "Untrained or misinformed")
    _families(g, networks, "ccgp", "optimality")
    g.set(xlabel="Goal CCGP", ylabel="Optimality")
    r = pick(policies, family="all", measure="optimality")["mean"].item()
    panel(g, "g", f"Pearson r = {r:.2f}")
    return figure


def _families(ax: Axes, networks: pd.DataFrame, x: str, y: str) -> None:
    for family, (name, colour, marker) in FAMILIES.items():
        members = networks.loc[family]
        ax.plot(members[x], members[y], marker, color=colour, label=name, alpha=0.7, mew=0, ms=3)


def _means(ax: Axes, rows: pd.DataFrame, along: str, labels: Mapping[str, str], unit: str) -> None:
    side_by_side(ax, rows[rows[along].isin(labels)], along, labels, "family", FAMILIES, ms=3)
    ax.set_ylabel(unit)
