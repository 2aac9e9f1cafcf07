"""An experiment's figures, after study 1's Figures 1 to 3."""

from collections.abc import Iterator, Sequence
from math import ceil
from string import ascii_uppercase
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from taskgeom.plotting.style import STARS, canvas, chance_line, panel, pick, short
from taskgeom.regimes.panels import (
    accuracy_by_scale,
    across_and_within,
    coefficient_bars,
    legend_entries,
    regime_curves,
    scale_colours,
    stars_over_time,
)

MEASURES = {
    "dimensionality": "Participation ratio",
    "decoding": "Decoding accuracy",
    "ccgp": "CCGP",
    "parallelism": "Parallelism",
}
MOST_TICKS = 12


def draw_experiment_accuracy(
    accuracy: pd.DataFrame, accuracy_means: pd.DataFrame, learning: pd.DataFrame
) -> Figure:
    """Draw the learning curves, and the final accuracy by scale."""
    figure = canvas(
        2.7,
        f"A, B: means of {_seeds(accuracy_means)}. C: mean ± SD; pale dots are "
        "single networks. Dotted: always giving the commonest answer of the held-out trials.",
    )
    *curves, final = figure.subplots(1, 3)
    chance, titles = accuracy_means["chance"].iloc[0], ("Training trials", "Held-out trials")
    for ax, letter, split, title in zip(curves, "AB", ("train", "test"), titles, strict=True):
        for scale, colour in scale_colours(learning["scale"]).items():
            rows = pick(learning, scale=scale, split=split, score="accuracy")
            ax.plot(rows["epoch"], rows["mean"], color=colour, label=f"{scale:g}")
        ax.set(xlabel="Epoch", ylabel="Accuracy", ylim=(0, 1.03))
        panel(ax, letter, title)
    chance_line(curves[1], chance)
    curves[0].legend(title="Initial scale", loc="lower right", ncols=2)
    accuracy_by_scale(final, accuracy_means, accuracy, chance)
    panel(final, "C", "After training")
    return figure


def draw_experiment_geometry(geometry_means: pd.DataFrame, geometry_tests: pd.DataFrame) -> Figure:
    """Draw each measure of each factor over the trial, after training."""
    trained = pick(geometry_means, epoch=geometry_means["epoch"].max())
    times = trained["timepoint"].unique()
    caption = f"Stars: rich against lazy, paired t-test, FDR q {STARS}."
    figure, panels = _grid(trained, caption)
    for ax, which in panels:
        tests = pick(geometry_tests, **which)
        q_values = tests.set_index(tests["timepoint"].astype(str))["q"]
        stars_over_time(ax, q_values.reindex(times.astype(str)), room=0.22)
        _name_steps(ax, times, "Time")
    return figure


def draw_experiment_training(geometry_means: pd.DataFrame) -> Figure:
    """Draw the same at the trial's last time, from checkpoint to checkpoint."""
    last = geometry_means["timepoint"].iloc[-1]
    caption = f"Measured at the trial's last time ({short(last)})."
    figure, panels = _grid(pick(geometry_means, timepoint=last), caption)
    for ax, _ in panels:
        _name_steps(ax, geometry_means["epoch"].unique(), "Epoch")
    return figure


def _grid(means: pd.DataFrame, caption: str) -> tuple[Figure, list[tuple[Axes, dict[str, str]]]]:
    """Draw the curves, with a row per feature. Returns each panel with its measure and feature."""
    features = means["feature"].unique()
    caption = f"Mean ± SEM of {_seeds(means)}. Dotted: chance. {caption} "
    caption += "For a factor of two levels, the participation ratio lies between 1 and 2."
    figure = canvas(0.3 + 1.55 * len(features), caption)
    axes, panels, letters = figure.subplots(len(features), len(MEASURES)), [], _letters()
    for feature, row in zip(features, axes, strict=True):
        for (measure, name), ax in zip(MEASURES.items(), row, strict=True):
            which = {"measure": measure, "feature": feature}
            if (rows := pick(means, **which))["mean"].isna().all():
                ax.set_axis_off()
                continue
            regime_curves(ax, rows, markers=len(rows) <= 2 * MOST_TICKS)
            if measure != "dimensionality":
                chance_line(ax, rows["chance"].iloc[0])
            ax.set_ylabel(name)
            panel(ax, next(letters), short(feature))
            panels.append((ax, which))
    axes[0, 1].legend(handles=legend_entries(means), loc="center")
    return figure, panels


def draw_experiment_regression(regressions: pd.DataFrame) -> Figure:
    """Draw dimensionality at each time as a predictor of held-out accuracy."""
    features, times = regressions["feature"].unique(), regressions["timepoint"].unique()
    rows = ceil((len(features) + 1) / 3)
    figure = canvas(
        0.4 + 1.8 * rows,
        f"Least squares across {regressions['n'].max()} networks. Coefficients ± SE over seeds: "
        "the change in held-out accuracy (0-1) per SD of dimensionality. Global is fitted alone, "
        "and the factors together. "
        f"Stars: against 0, FDR q {STARS}. ×: no fit, as for a constant regressor, equal "
        "accuracies or too few networks.",
    )
    axes, letters, steps = figure.subplots(rows, 3).flat, _letters(), np.arange(len(times))
    for feature, ax in zip(features, axes, strict=False):
        fits = pick(regressions, feature=feature)
        coefficient_bars(ax, fits)
        stars_over_time(ax, fits["q"], room=0.2)
        ax.set_ylabel("Coefficient")
        _name_steps(ax, times, "Time")
        panel(ax, next(letters), short(feature))
    ax = next(axes)
    for model, line, name in (("global", "o-", "global"), ("features", "s--", "the factors")):
        fits = pick(regressions, model=model).drop_duplicates("timepoint")
        ax.plot(steps, fits["r_squared"], line, color="black", label=name)
    ax.set(ylabel="R²", ylim=(-0.02, 1.2), yticks=[0, 0.5, 1])
    ax.legend(loc="upper left", ncols=2, borderaxespad=0)
    _name_steps(ax, times, "Time")
    panel(ax, next(letters), "Variance explained")
    for ax in axes:
        ax.set_axis_off()
    return figure


def draw_experiment_scales(
    accuracy: pd.DataFrame,
    accuracy_means: pd.DataFrame,
    geometry: pd.DataFrame,
    slopes: pd.DataFrame,
) -> Figure:
    """Draw held-out accuracy against global dimensionality at the trial's last time."""
    end = geometry.iloc[-1]
    which = {"feature": "global", "timepoint": end["timepoint"]}
    ratios = pick(geometry, measure="dimensionality", epoch=end["epoch"], **which)
    networks = pick(accuracy, split="test").merge(ratios, on=["scale", "seed"])
    points = networks.set_index("scale")[["value", "accuracy"]].dropna()
    figure = canvas(
        3.1,
        f"{len(points)} networks. Lines: least squares. A slope is the change in accuracy (0-1) "
        "per SD of all networks' dimensionality, with its 95% interval. Dotted: always giving the "
        "commonest answer in A, and the scale's mean in B.",
    )
    fits, chance = pick(slopes, **which).set_index("scope"), accuracy_means["chance"].iloc[0]
    across_and_within(figure, points, fits, chance, "the last time")
    return figure


def _seeds(means: pd.DataFrame) -> str:
    return f"up to {most} seeds" if (most := means["n"].max()) > 1 else "one seed"


def _name_steps(ax: Axes, names: Sequence[Any] | np.ndarray, label: str) -> None:
    steps = range(0, len(names), ceil(len(names) / MOST_TICKS))
    texts = [short(names[step]) for step in steps]
    ax.set_xticks(steps, texts, rotation=90 if sum(map(len, texts)) > 16 else 0)
    ax.set(xlabel=label, xlim=(-0.6, len(names) - 0.4))


def _letters() -> Iterator[str]:
    for repeats in (1, 2):
        yield from (letter * repeats for letter in ascii_uppercase)
