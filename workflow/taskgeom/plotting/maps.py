"""Maps, drawn by nilearn."""

import warnings
from collections.abc import Mapping
from itertools import cycle
from math import ceil
from string import ascii_lowercase
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from nibabel.affines import apply_affine, from_matvec
from nilearn.plotting import plot_stat_map

from taskgeom.analysis.measures import Null, names_where
from taskgeom.imaging.images import Image, is_simulated
from taskgeom.plotting.looks import look_of, row_labels
from taskgeom.plotting.style import blank, canvas, panel
from taskgeom.stats.effects import ALPHA

COLOURS = "RdBu_r"


def plot_maps(
    excess: Mapping[tuple[str, str], Any],
    caption: str,
    outlines: Mapping[tuple[str, str], Any] | None = None,
    background: Any = None,
) -> Figure:
    """Draw images of a value less chance, cut at the peak, with any ``outlines`` around voxels."""
    first = next(iter(excess.values()))
    flat = 1 in first.shape
    across = min(len(excess), 3 if flat else 2)
    down = ceil(len(excess) / across)
    caption += " The slices pass through each map's peak. Voxels without a value are left blank."
    largest: dict[str, float] = {}  # by measure, so that noise looks weak beside a code
    for (measure, _), image in excess.items():
        farthest = float(np.abs(np.nan_to_num(image.get_fdata())).max())
        largest[measure] = max(farthest, largest.get(measure, 0))
    figure = canvas(0.3 + down * (3.2 if flat else 1.6) * (1.4 if across == 1 else 1), caption)
    source = pd.DataFrame({"bold": ["simulated" if is_simulated(first) else "real"]})
    titles = row_labels(pd.DataFrame([*excess], columns=["measure", "target"]))
    panels = []
    for number, (key, letter, title) in enumerate(zip(excess, cycle(ascii_lowercase), titles)):
        ax, values = figure.add_subplot(down, across, number + 1), excess[key].get_fdata()
        most = largest[key[0]] or 1
        colours = ScalarMappable(Normalize(-most, most), COLOURS)
        less = (
            "" if key[0] in names_where(lambda record: record.null is Null.NONE) else "\n− chance"
        )
        figure.colorbar(colours, ax=ax, shrink=0.7, label=look_of(key[0]).unit + less)
        blank(ax)
        panel(ax, letter if len(excess) > 1 else "", title, source)
        panels.append((ax, key, values, most))
    # nilearn lays its own axes over ours, so these must first have found their places.
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    for ax, key, values, most in panels:
        outline = (outlines or {}).get(key)
        if np.isfinite(values).any() or (outline is not None and outline.any()):
            _slices(ax, values, first.affine, most, outline, background)
        else:
            ax.text(0.5, 0.5, "n/a everywhere", ha="center", va="center", transform=ax.transAxes)
    return figure


def _slices(ax: Any, values: Any, affine: Any, most: float, outline: Any, background: Any) -> None:
    heights = values if np.isfinite(values).any() else outline
    peak, mode = (
        apply_affine(affine, np.unravel_index(np.nanargmax(heights), values.shape)),
        "ortho",
    )
    if 1 in values.shape:
        axis = np.abs(affine[:3, values.shape.index(1)]).argmax()
        peak, mode = peak[[axis]], "xyz"[axis]
    # nilearn hides zeros and cannot cut a single slice, so the map gets an offset and a margin.
    affine = affine @ from_matvec(np.eye(3), [-1] * 3)
    shown = Image(np.pad(np.nan_to_num(np.where(values == 0, 2e-6 * most, values)), 1), affine)
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        display = plot_stat_map(
            shown,
            background,
            [*peak],
            display_mode=mode,
            axes=ax,
            figure=ax.figure,
            colorbar=False,
            annotate=False,
            draw_cross=False,
            black_bg=False,
            threshold=1e-6 * most,
            vmax=most,
            symmetric_cbar=True,
            cmap=COLOURS,
            resampling_interpolation="nearest",
        )
        if outline is not None and outline.any():
            display.add_contours(
                Image(np.pad(outline.astype(float), 1), affine),
                levels=[0.5],
                colors="k",
                linewidths=0.5,
            )
        for cut in display.axes.values():  # room for the labels
            left, right, bottom, top = cut.ax.axis()
            margin = 0.1 * min(abs(right - left), abs(top - bottom))
            cut.ax.axis((left - margin, right + margin, bottom - margin, top + margin))
        display.annotate(size=6)


def plot_group_maps(
    maps: Mapping[tuple[str, str], Any], participants: int, permutations: int
) -> Figure:
    """Draw the means of `group_maps`, with outlines around their significant voxels."""
    return plot_maps(
        {key: group.mean for key, group in maps.items()},
        f"The mean of {participants} participants, minus chance. Outlined: above "
        f"chance at a family-wise p ≤ {ALPHA} within that map, by the largest t of "
        f"{permutations:,} sign flips. Dimensionality is not tested. Parallelism and interaction "
        "are tested everywhere, but have a mean only where most participants' code is reliable.",
        outlines={key: group.p.get_fdata() <= np.float32(ALPHA) for key, group in maps.items()},
    )
