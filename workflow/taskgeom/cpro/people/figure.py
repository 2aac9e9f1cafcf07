"""People beside rich and lazy networks."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from taskgeom.cpro.figures.panels import sweep_canvas
from taskgeom.cpro.task import N_RESPONSES, SHOWN
from taskgeom.plotting.intervals import points, side_by_side
from taskgeom.plotting.style import GREY, chance_line, panel, pick
from taskgeom.regimes.panels import REGIMES

WHO = {"people": ("black", "s"), **REGIMES}
LOGIC = {"AND": "BOTH", "OR": "EITHER", "NOR": "NEITHER", "NAND": "NOT\nBOTH"}
TITLES = ("Closure, people", "Closure, networks", "Difficulty", "Learning", "Errors", "Practice")


def draw_people(people: pd.DataFrame) -> Figure:
    """Closure, difficulty and practice, in people and in networks."""
    counts = people.query("measure != 'practice'").groupby("who")["n"].max()
    seeds = pick(people, who="rich", measure="practice")["n"].max()
    figure = sweep_canvas(
        5.0,
        f"Means with 95% t intervals, of {counts['people']} people and {counts['rich']} networks "
        f"of each kind ({seeds} in f). a, b: correct trials. Filled: against all integration "
        "trials of the rule; open: against those with the same answer. Dashed in b: deciding as "
        "soon as the stimuli allow. d: mean training accuracy over the first epochs. f: every "
        "network takes the same number of steps. People are told the rules in words, and networks "
        "are not. Dotted: chance, or no effect.",
        people.assign(sweep="the networks"),
    )
    a, b, c, d, e, f = figure.subplots(2, 3).flat
    for ax, shown, unit in ((a, ["people"], "ms"), (b, [*REGIMES], "timepoints")):
        rows = people[people["who"].isin(shown)]
        _groups(ax, pick(rows, measure="benefit"), LOGIC, shift=-0.08)
        _groups(ax, pick(rows, measure="benefit_same_answer"), LOGIC, shift=0.08, mfc="white")
        ax.set_ylabel(f"Decided sooner ({unit})")
        chance_line(ax, 0)
    b.axhline(SHOWN["stim2"].start - SHOWN["stim1"].start, color=GREY, linestyle="--", lw=0.8)
    for ax, measure, ylabel in ((c, "accuracy", "in new contexts"), (d, "learning", "in training")):
        _groups(ax, pick(people, measure=measure), LOGIC)
        ax.set(ylabel=f"Accuracy {ylabel}", ylim=(0, 1.05))
        chance_line(ax, 1 / N_RESPONSES)
    _groups(e, pick(people, measure="wrong_hand"), {"all": "Errors in new contexts"})
    e.set(ylabel="Share on the wrong hand", ylim=(-0.05, 1.05))
    chance_line(e, 2 / 3)
    _practice(f, pick(people, measure="practice"))
    for ax, letter, title in zip((a, b, c, d, e, f), "abcdef", TITLES, strict=True):
        panel(ax, letter, title)
    figure.legend(*f.get_legend_handles_labels(), loc="outside right upper")
    return figure


def _groups(ax: Axes, rows: pd.DataFrame, parts: Mapping[str, str], **style: float | str) -> None:
    series = {who: (who, *WHO[who]) for who in WHO if who in set(rows["who"])}
    side_by_side(ax, rows, "part", parts, "who", series, markersize=3.5, **style)


def _practice(ax: Axes, rows: pd.DataFrame) -> None:
    rows = rows.assign(contexts=rows["part"].astype(int)).sort_values("contexts")
    for who, (colour, marker) in WHO.items():
        curve, line = pick(rows, who=who), "" if who == "people" else "-"
        points(ax, curve["contexts"], curve, colour, marker + line, label=who, ms=3.5)
    chance_line(ax, 1 / N_RESPONSES)
    ax.set_xticks(rows.loc[rows["who"] != "people", "contexts"].unique())
    ax.set(xlabel="Contexts practised", ylabel="Accuracy in new contexts", ylim=(0, 1.05))
