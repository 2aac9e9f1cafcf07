"""The figure of the search over readings: two specification curves, and each claim's share."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure, SubFigure
from matplotlib.ticker import MaxNLocator

from taskgeom.cpro.figures.panels import sweep_canvas
from taskgeom.plotting.style import BLUE, GREY, PALE, VERMILION, panel

# The values of the settings that are not the defaults, in words.
ANALYSIS: dict[tuple[str, object], str] = {
    ("contexts_analysed", "held_out"): "held-out ratios, angles",
    ("contexts_decoded", "held_out"): "held-out decoding",
    ("centre_ratio", False): "feature ratios uncentred",
    ("centre_global", False): "global ratio uncentred",
    ("centre_contingency", True): "contingency centred",
    ("square_ratio", True): "ratios squared",
    ("stimulus_at_rule", "left_out"): "no stimulus ratio at Rule",
    ("decoding_targets", "features"): "single features decoded",
    ("classifier", "euclidean"): "Euclidean distance",
    ("fold_order", "consecutive"): "consecutive folds",
    ("centre_angles", False): "angles uncentred",
    ("centre_rsa", True): "RSA centred",
}
TRAINING: dict[tuple[str, object], str] = {
    ("input_weights", "recurrent"): "small input weights",
    ("input_weights", "gaussian"): "Gaussian input weights",
    ("stimulus_order", "shuffled"): "first stimuli shuffled",
    ("stimulus_order", "by_second"): "batches by 2nd stimulus",
    ("stimulus_order", "mixed"): "all stimuli shuffled",
    ("layer_norm", "plain"): "plain layer norm",
    ("second_bias", True): "second bias",
    ("first_state", "random"): "random first state",
}


def draw_readings(
    cpro_accuracy: pd.DataFrame, readings: pd.DataFrame, readings_claims: pd.DataFrame
) -> Figure:
    """Study 1's claims under other readings of its paper."""
    readings = readings.assign(held=readings["choosing"] + readings["judging"])
    is_main = readings["run"] == "main"
    seeds, epochs = readings[["short_seeds", "short_epochs"]].iloc[0]
    figure = sweep_canvas(
        6.6,
        "A search over readings. a, b: below each step or run are its departures from the "
        "defaults, from pale (in none of its readings) to black (in all). "
        f"b: short runs of {epochs} epochs and {seeds} seeds per "
        "scale, each with other held-out contexts, and with no test of significance. A bar spans "
        "the analyses, and is thick over their middle half. The closest reading is chosen on half "
        "of the claims, those in bold in c. Nothing here has an error bar.",
        cpro_accuracy,
    )
    left, right = figure.subfigures(1, 2, squeeze=False, width_ratios=[1.15, 1]).flat
    above, below = left.subfigures(2, squeeze=False).flat
    total = f"Claims that hold, of {len(readings_claims)}"
    _analyses(above, readings[is_main], total)
    _trainings(below, readings[~is_main], total)
    _shares(right.subplots(), readings_claims)
    return figure


def _analyses(area: SubFigure, readings: pd.DataFrame, ylabel: str) -> None:
    curve, marks = area.subplots(2, sharex=True)
    ordered = readings.sort_values("held", kind="stable", ignore_index=True)
    curve.plot(ordered["held"], color=BLUE, drawstyle="steps-mid")
    curve.plot(ordered.nsmallest(1, "changes")["held"], "o", color="black", ms=4, label="default")
    _finish(curve, ylabel, "a", "Analyses of the main networks")
    _shade(marks, _departures(ordered, ANALYSIS).groupby(ordered["held"]).transform("mean"))
    marks.set_xlabel("Analyses, in order of the claims that hold")


def _trainings(area: SubFigure, readings: pd.DataFrame, ylabel: str) -> None:
    curve, marks = area.subplots(2, sharex=True, height_ratios=[1.2, 1])
    runs = readings.groupby("run")
    spread = runs["held"].describe().sort_values("mean")
    places = pd.Series(range(len(spread)), spread.index)
    curve.vlines(places, spread["min"], spread["max"], BLUE, lw=0.8)
    curve.vlines(places, spread["25%"], spread["75%"], BLUE, lw=4)
    plain = runs.head(1)  # the default analysis comes first
    for rows, style in (
        (plain, {"marker": "o", "color": "black", "ms": 3, "label": "default analysis"}),
        (
            readings.query("closest"),
            {"marker": "D", "color": VERMILION, "ms": 4, "label": "closest"},
        ),
    ):
        curve.plot(places[rows["run"]], rows["held"], linestyle="", **style)
    _finish(curve, ylabel, "b", "Training, in short runs")
    _shade(marks, _departures(plain.set_index("run").loc[spread.index], TRAINING))
    marks.set_xticks(places, [run.split()[-1] for run in spread.index])
    marks.vlines(places[1:] - 0.5, *marks.get_ylim(), "white", lw=2)
    marks.set_xlabel("Run")


def _finish(ax: Axes, ylabel: str, letter: str, title: str) -> None:
    ax.set_ylabel(ylabel)
    ax.margins(y=0.15)
    ax.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    ax.legend(loc="lower right", bbox_to_anchor=(1, 0), ncols=2, borderaxespad=0, handletextpad=0)
    panel(ax, letter, title)


def _departures(readings: pd.DataFrame, names: dict[tuple[str, object], str]) -> pd.DataFrame:
    made = {name: readings[key] == value for (key, value), name in names.items()}
    return pd.DataFrame(made, dtype=float)


def _shade(ax: Axes, shares: pd.DataFrame) -> None:
    names, colours = [*shares], LinearSegmentedColormap.from_list("share", [PALE, "black"])
    ax.imshow(shares.T, colours, aspect="auto", vmin=0, vmax=1, interpolation="nearest")
    ax.hlines(np.arange(1, len(names)) - 0.5, *ax.get_xlim(), "white", lw=2)
    ax.set_yticks(range(len(names)), names)
    ax.tick_params(axis="y", length=0)
    ax.spines[:].set_visible(False)


def _shares(ax: Axes, claims: pd.DataFrame) -> None:
    rows = np.arange(len(claims))
    ax.barh(rows - 0.19, claims["share_main"], 0.38, color=BLUE, label="main networks")
    ax.barh(rows + 0.19, claims["share_short"], 0.38, color=GREY, alpha=0.5, label="short runs")
    by_default = rows[claims["holds_under"] == "the default"]
    ax.plot([1.05] * len(by_default), by_default, "o", color="black", label="by default")
    ax.set_yticks(rows, claims["id"].str.replace("-", " ") + ", " + claims["figure"])
    for name, half in zip(ax.get_yticklabels(), claims["half"], strict=True):
        name.set_fontweight("bold" if half == "choosing" else "normal")
    ax.set(xlim=(0, 1.08), ylim=(len(rows) - 0.4, -2.6), xlabel="Share of readings")
    ax.legend(loc="upper left", ncols=2, borderaxespad=0.2, columnspacing=1, handlelength=1)
    panel(ax, "c", "Where each claim holds")
