"""Study 2, Figure 2: decoding of goal and uncertainty."""

import pandas as pd
from matplotlib.figure import Figure, SubFigure

from taskgeom.figures.regions import Series, analysed, caption, mean_bars, roi_grid, roi_labels
from taskgeom.figures.style import BLUE, GREY, ORANGE, canvas, chance_line, panel, pick
from taskgeom.fmri.events import EVENTS

GOAL = {"goal": ("goal", BLUE)}
UNCERTAINTY = {
    "uncertainty_specific": ("specific goal", ORANGE),
    "uncertainty_nonspecific": ("non-specific goal", GREY),
}


def draw(
    pfc_rois: pd.DataFrame, pfc_decoding: pd.DataFrame, pfc_decoding_participants: pd.DataFrame
) -> Figure:
    """Draw panels a-d."""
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
    for ax, (roi, label) in zip(axes, roi_labels(rois).items(), strict=True):
        for target, (_, colour) in series.items():
            rows = pick(summary, roi=roi, target=target).set_index("event").loc[list(EVENTS)]
            ax.errorbar(rows.index, rows["mean"], rows["sem"], color=colour, elinewidth=0.6)
        chance_line(ax, rows["chance"].iloc[0])
        ax.text(0.05, 1, label, transform=ax.transAxes, va="top")
        ax.margins(y=0.15)
        ax.tick_params("x", rotation=90)
    for ax in axes[::4]:
        ax.set_ylabel("Decoding accuracy")
    panel(axes[0], letter, f"{name} by event", summary)
