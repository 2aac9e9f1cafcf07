"""Study 2's figures of decoding, geometry and effective rank."""

from math import ceil

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import MaxNLocator

from taskgeom.pfc.figures.panels import (
    DICHOTOMY_COLOURS,
    Series,
    caption,
    correlation_bars,
    mean_bars,
    roi_grid,
    slots,
)
from taskgeom.pfc.figures.rois import analysed, footnotes, roi_labels
from taskgeom.pfc.task import COINS, EVENTS, LIKELY
from taskgeom.plotting.style import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PALE,
    PURPLE,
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
    star_column,
)

GOAL = {"goal": ("goal", BLUE)}
UNCERTAINTY = {
    "uncertainty_specific": ("specific goal", ORANGE),
    "uncertainty_nonspecific": ("non-specific goal", GREY),
}

TYPES = {kind: (kind, colour) for kind, colour in DICHOTOMY_COLOURS.items()}
# Schematic: three goals under low uncertainty, and how high uncertainty moves each.
LOW = np.array([[0.15, 0.3], [0.45, 0.22], [0.28, 0.72]])
MOVES = {
    "Compressed: the goal alone": np.array([[0.02, 0.02]] * 3),
    "Factorised: parallel shifts": np.array([[0.42, 0.16]] * 3),
    "Nonlinear: the axes turn": np.array([[0.62, 0.58], [0.45, 0.3], [0.38, -0.38]]),
}

DECODERS = {
    "ccgp": ("CCGP", BLUE),
    "within_low": ("SD, low uncertainty", SKY),
    "within_high": ("SD, high uncertainty", GREY),
}

GOAL_TYPES = {"specific": "specific", "nonspecific": "non-specific"}
RANK_LEVELS = {"low": (-0.08, BLUE, "o"), "high": (0.08, SKY, "s")}
EFFECTS = {
    "goal_type": ("GC: goal type", GREEN),
    "uncertainty": ("UC: uncertainty", ORANGE),
    "interaction": ("GC × UC", PURPLE),
}

CELLS = [f"{goal}-{level}" for goal in COINS for level in LIKELY]
PER_ROW = 9


def draw_pfc_fig2(
    pfc_rois: pd.DataFrame, pfc_decoding: pd.DataFrame, pfc_decoding_participants: pd.DataFrame
) -> Figure:
    """Figure 2: decoding of goal and uncertainty."""
    rois, text = analysed(pfc_rois), "Dots: participants. A prime marks the next trial."
    figure = canvas(max(6.2, 1.8 + 0.55 * len(rois)), caption(pfc_decoding, rois, text))
    (a, b), (c, d) = figure.subfigures(2, 2, squeeze=False, width_ratios=[1.15, 1])
    for courses, bars, letters, name, series in (
        (a, b, "ab", "Goal", GOAL),
        (c, d, "cd", "Uncertainty", UNCERTAINTY),
    ):
        _courses(courses, letters[0], name, pfc_decoding, rois, series)
        ax = bars.subplots()
        mean_bars(ax, pfc_decoding, rois, series, pfc_decoding_participants)
        ax.set_ylabel("Decoding accuracy")
        panel(ax, letters[1], f"{name}, averaged over events", pfc_decoding)
    return figure


def _courses(
    area: SubFigure,
    letter: str,
    name: str,
    summary: pd.DataFrame,
    rois: pd.DataFrame,
    series: Series,
) -> None:
    axes = roi_grid(area, rois, shared=True)
    for ax, (roi, text) in zip(axes, roi_labels(rois).items(), strict=True):
        for target, (_, colour) in series.items():
            rows = pick(summary, roi=roi, target=target).set_index("event").loc[list(EVENTS)]
            ax.errorbar(rows.index, rows["mean"], rows["sem"], color=colour, elinewidth=0.6)
        chance_line(ax, rows["chance"].iloc[0])
        ax.text(0.05, 1, " ".join(text.split()), transform=ax.transAxes, va="top")
        ax.margins(y=0.15)
        ax.tick_params("x", rotation=90)
    for ax in axes[::4]:
        ax.set_ylabel("Decoding accuracy")
    panel(axes[0], letter, f"{name} by event", summary)


def draw_pfc_fig3(
    pfc_rois: pd.DataFrame, pfc_shattering: pd.DataFrame, pfc_shattering_behaviour: pd.DataFrame
) -> Figure:
    """Figure 3: shattering profiles."""
    rois = analysed(pfc_rois)
    text = "b: the dichotomies of Figure 7. c: events S1 to A2; stars are FDR q over ROIs."
    figure = canvas(6.2, caption(pfc_shattering, rois, text))
    axes = figure.subplot_mosaic("123\nbbb\nccc", height_ratios=[0.65, 1, 0.85])
    for key, letter, (title, moves) in zip("123", ("a", "", ""), MOVES.items(), strict=True):
        _regime(axes[key], moves)
        panel(axes[key], letter, title)
    label(axes["2"], (0.5, 0.03), "shape: goal; filled: low uncertainty; open: high", size=6)
    mean_bars(axes["b"], pfc_shattering, rois, TYPES)
    axes["b"].set_ylabel("SD (mean accuracy)")
    panel(axes["b"], "b", "Shattering dimensionality (SD)", pfc_shattering)
    correlation_bars(axes["c"], "c", "Goal SD and behaviour", pfc_shattering_behaviour, rois)
    return figure


def _regime(ax: Axes, moves: np.ndarray) -> None:
    blank(ax)
    for corners in (LOW, LOW + moves):
        ax.fill(*corners.T, color=SKY, alpha=0.2, linewidth=0)
    for low, high, marker in zip(LOW, LOW + moves, "os^", strict=True):
        ax.plot(*np.transpose([low, high]), color=GREY, linewidth=0.5)
        ax.plot(*high, marker, color=BLUE, markerfacecolor="white", markersize=6)
        ax.plot(*low, marker, color=BLUE, markersize=6)


def draw_pfc_fig4(
    pfc_rois: pd.DataFrame,
    pfc_generalisation: pd.DataFrame,
    pfc_generalisation_participants: pd.DataFrame,
    pfc_generalisation_behaviour: pd.DataFrame,
) -> Figure:
    """Figure 4: whether the goal's code holds across uncertainty."""
    rois = analysed(pfc_rois)
    text = "Dots: participants. b: events S1 to A2; stars are FDR q over ROIs."
    figure = canvas(5.2, caption(pfc_generalisation, rois, text))
    axes = figure.subplot_mosaic("ab\ncd")
    for letter, series, title, unit in (
        ("a", DECODERS, "Goal CCGP and SD", "Accuracy"),
        (
            "d",
            {"parallelism": ("", BLUE)},
            "Parallelism of the goal's code",
            "Parallelism score (cosine)",
        ),
    ):
        mean_bars(axes[letter], pfc_generalisation, rois, series, pfc_generalisation_participants)
        axes[letter].set_ylabel(unit)
        panel(axes[letter], letter, title, pfc_generalisation)
    correlation_bars(axes["b"], "b", "Goal CCGP and behaviour", pfc_generalisation_behaviour, rois)
    _parallelism(axes["c"])
    return figure


def _parallelism(ax: Axes) -> None:
    blank(ax)
    panel(ax, "c", "The parallelism score")
    for start, end, name, at in (
        ((0.15, 0.35), (0.3, 0.88), "u: low\nuncertainty", (0.08, 0.66)),
        ((0.55, 0.35), (0.82, 0.84), "v: high\nuncertainty", (0.84, 0.53)),
    ):
        box(ax, start, "goal 1")
        box(ax, end, "goal 2")
        arrow(ax, start, end, BLUE, 10, linewidth=1.4)
        label(ax, at, name, color=BLUE)
    label(ax, (0.5, 0.12), "u·v / (|u| |v|), averaged over goal pairs and sessions")


def draw_pfc_fig6(
    pfc_rois: pd.DataFrame, pfc_rank: pd.DataFrame, pfc_rank_anova: pd.DataFrame
) -> Figure:
    """Figure 6: effective rank by goal type and uncertainty."""
    rois, rows = analysed(pfc_rois), ceil(len(pfc_rois) / 4)
    figure = canvas(
        4.2 + 1.4 * rows,
        f"a: mean ± SEM of {pfc_rank['n'].max()} participants, over sessions, hemispheres and the "
        "events S1 to fix'. b: two-way repeated-measures ANOVA. Trial counts and drift alone can "
        "make its effects significant. c: the same with equal counts, less what each schedule "
        "finds in other sessions. This decides the verdict. Filled bars are significant; "
        f"uncorrected p {STARS}.{footnotes(rois)}",
    )
    a, b = figure.subfigures(2, squeeze=False, height_ratios=[1.4 * rows + 0.3, 3.6]).flat
    axes = roi_grid(a, rois)
    for ax, (roi, name) in zip(axes, roi_labels(rois).items(), strict=True):
        _ranks(ax, pick(pfc_rank, roi=roi))
        ax.text(0.05, 1, " ".join(name.split()), transform=ax.transAxes, va="top")
    for ax in axes[::4]:
        ax.set_ylabel("Effective rank")
    a.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    panel(axes[0], "a", "Effective rank by goal type", pfc_rank)
    tests = {"b": ("", "Effect sizes"), "c": ("excess_", "Effect sizes, free of counts and drift")}
    for ax, (letter, (prefix, title)) in zip(b.subplots(2), tests.items(), strict=True):
        columns = {name: pfc_rank_anova[prefix + name] for name in ("p", "partial_eta2")}
        _effect_sizes(ax, pfc_rank_anova.assign(**columns), rois)
        panel(ax, letter, title, pfc_rank_anova)
    return figure


def _ranks(ax: Axes, ranks: pd.DataFrame) -> None:
    for level, (offset, colour, marker) in RANK_LEVELS.items():
        rows = pick(ranks, uncertainty=level).set_index("goal_type").loc[list(GOAL_TYPES)]
        x, name = np.arange(len(rows)) + offset, f"{level} uncertainty"
        ax.errorbar(x, rows["mean"], rows["sem"], c=colour, marker=marker, lw=0.8, label=name)
    ax.set_xticks(range(len(GOAL_TYPES)), GOAL_TYPES.values())
    ax.yaxis.set_major_locator(MaxNLocator(4))
    ax.margins(x=0.3, y=0.3)


def _effect_sizes(ax: Axes, anova: pd.DataFrame, rois: pd.DataFrame) -> None:
    places, width = slots(ax, rois, EFFECTS)
    for effect, (_, colour) in EFFECTS.items():
        rows = pick(anova, effect=effect).set_index("roi").loc[places[effect].index]
        fill = np.where(rows["p"] < 0.05, colour, "white")
        ax.bar(places[effect], rows["partial_eta2"], 0.9 * width, color=fill, edgecolor=colour)
        for x, p in zip(places[effect], rows["p"], strict=True):
            star_column(ax, x, p)
    ax.set(ylabel="Partial η²", ylim=(0, 1.2), yticks=np.linspace(0, 1, 5))
    key = [Patch(color=colour, label=name) for name, colour in EFFECTS.values()]
    ax.legend(handles=key, loc="lower right", bbox_to_anchor=(1, 1), ncols=len(key))


def draw_pfc_fig7(pfc_dichotomies: pd.DataFrame) -> Figure:
    """Figure 7: the 31 dichotomies of goal by uncertainty."""
    figure = canvas(
        5.2,
        "Filled and open classes are a dichotomy's two sides. Those that follow one factor take "
        "its name. Of the rest, a linear one can be made by a plane when the codes of goal and "
        "uncertainty add up, and a nonlinear one cannot. A linear program decides which.",
    )
    axes = figure.subplot_mosaic("abc\nddd", height_ratios=[1, 2.3])
    _classes(axes["a"], np.zeros(len(CELLS)), GREY, [str(n + 1) for n in range(len(CELLS))])
    panel(axes["a"], "a", "Six classes")
    example = pick(pfc_dichotomies, type="linear")[CELLS].to_numpy()[1]
    _classes(axes["b"], example, DICHOTOMY_COLOURS["linear"], np.where(example, "+", "−").tolist())
    panel(axes["b"], "b", "One dichotomy")
    counts = pfc_dichotomies["type"].value_counts()[list(DICHOTOMY_COLOURS)]
    axes["c"].bar_label(axes["c"].bar(counts.index, counts, color=DICHOTOMY_COLOURS.values()))
    axes["c"].set(xlabel="Type", ylabel="Dichotomies", ymargin=0.15)
    panel(axes["c"], "c", f"(2⁶ − 2) / 2 = {counts.sum()} dichotomies")
    _gallery(axes["d"], pfc_dichotomies)
    panel(axes["d"], "d", "All of them, laid out as in a")
    return figure


def _grid(ax: Axes, left: float, top: float, side: np.ndarray, colour: str) -> None:
    for (goal, level), filled in np.ndenumerate(side.reshape(len(COINS), len(LIKELY))):
        fill = colour if filled else PALE
        ax.add_patch(Rectangle((left + goal, top + level), 1, 1, fc=fill, ec=GREY, lw=0.4))


def _classes(ax: Axes, side: np.ndarray, colour: str, texts: list[str]) -> None:
    _grid(ax, -0.5, -0.5, side, colour)
    for (goal, level), text in np.ndenumerate(np.reshape(texts, (len(COINS), len(LIKELY)))):
        ax.text(goal, level, text, ha="center", va="center", size=9)
    ax.set_xticks(range(len(COINS)), map(str, COINS.values()))
    ax.set_yticks(range(len(LIKELY)), LIKELY)
    ax.set(xlim=(-0.52, 2.52), ylim=(1.52, -0.52), frame_on=False)
    ax.set(xlabel="Goal (the coin's points)", ylabel="Uncertainty")


def _gallery(ax: Axes, dichotomies: pd.DataFrame) -> None:
    top = 0.0
    for kind, colour in DICHOTOMY_COLOURS.items():
        sides = pick(dichotomies, type=kind)[CELLS].to_numpy()
        ax.text(-1, top + 1, kind, ha="right", va="center")
        for number, side in enumerate(sides):
            _grid(ax, 4 * (number % PER_ROW), top + 2.6 * (number // PER_ROW), side, colour)
        top += 2.6 * ceil(len(sides) / PER_ROW) + 0.6
    ax.set(xlim=(-4.5, 4 * PER_ROW - 0.9), ylim=(top - 1, -0.3))
    ax.set_axis_off()
