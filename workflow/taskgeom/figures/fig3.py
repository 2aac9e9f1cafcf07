"""Study 1, Figure 3: dimensionality at each timepoint as a predictor of generalisation."""

import pandas as pd
from matplotlib.figure import Figure

from taskgeom.figures.style import BLUE, GREY, STARS, chance_line, panel, pick
from taskgeom.figures.sweeps import sweep_canvas
from taskgeom.figures.timecourses import TIMES, in_order, star_row, time_axis

COEFFICIENTS = {"A": "global", "C": "stimulus", "D": "context", "E": "response"}
FITS = {"B": ("global", "Global model"), "F": ("features", "Three-feature model")}


def draw(cpro_accuracy: pd.DataFrame, cpro_regressions: pd.DataFrame) -> Figure:
    """Draw panels A-F."""
    figure = sweep_canvas(
        4.6,
        f"Least squares across {cpro_regressions['n'].max()} networks. Coefficients ± SE: the "
        "change in held-out accuracy (0-1) per SD of dimensionality. C-E come from one model. "
        f"Stars: against 0, FDR q {STARS}. ×: no fit, as for a constant regressor. "
        "Grey: a stimulus is shown.",
        cpro_accuracy,
    )
    axes = figure.subplot_mosaic("AABB\nCDEF")
    for letter, feature in COEFFICIENTS.items():
        ax, tests = axes[letter], pick(cpro_regressions, feature=feature)
        rows = in_order(tests)
        ax.bar(TIMES, rows["coefficient"], yerr=rows["se"], color=BLUE, error_kw={"linewidth": 0.7})
        dropped = TIMES[rows["coefficient"].isna()]
        ax.plot(dropped, 0 * dropped, "x", color=GREY, markersize=4)
        chance_line(ax, 0)
        time_axis(ax, "Coefficient")
        ax.use_sticky_edges = False
        star_row(ax, tests)
        panel(ax, letter, feature.capitalize())
    for letter, (model, title) in FITS.items():
        rows = in_order(pick(cpro_regressions, model=model).drop_duplicates("timepoint"))
        axes[letter].plot(TIMES, rows["r_squared"], "o-", color="black")
        axes[letter].set_ylim(-0.02, 1.02)
        time_axis(axes[letter], "R²")
        panel(axes[letter], letter, title)
    return figure
