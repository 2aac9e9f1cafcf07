"""Study 2, Figure 5: the ROIs on the MNI152 template."""

from collections.abc import Mapping
from math import ceil

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from nibabel.affines import apply_affine
from nilearn.datasets import load_mni152_template
from scipy.ndimage import map_coordinates

from taskgeom.imaging.images import Image
from taskgeom.pfc.figures.rois import footnotes, roi_labels
from taskgeom.plotting.style import ORANGE, canvas

VIEWS = {"coronal": 1, "sagittal": 0, "axial": 2}  # the axis that each cuts
SPANS = [np.arange(-78, 79), np.arange(-112, 81), np.arange(-62, 91)]  # x, y and z in mm
COLUMNS = 2


def draw_pfc_fig5(pfc_rois: pd.DataFrame, masks: Mapping[str, Image]) -> Figure:
    """Draw three cuts through each ROI."""
    rows = ceil(len(pfc_rois) / COLUMNS)
    text = (
        "Masks on the MNI152 T1 template (ICBM 2009), cut near the centre of one side. Coordinates "
        "are in mm, and volumes are of both sides."
    )
    if not pfc_rois["applied"].all():
        text += " The analyses used the authors' series, which they cut with their own masks."
    pfc_rois = pfc_rois.assign(planted=None)  # masks are the same whatever is planted
    figure = canvas(0.4 + 1.35 * rows, text + footnotes(pfc_rois))
    template, labels = load_mni152_template(resolution=1), roi_labels(pfc_rois)
    areas = figure.subfigures(rows, COLUMNS, squeeze=False).flat
    widths = [
        len(SPANS[1 if cut == 0 else 0]) / len(SPANS[1 if cut == 2 else 2])
        for cut in VIEWS.values()
    ]
    for area, roi in zip(areas, pfc_rois.itertuples(), strict=False):
        sides = [mask for name, mask in masks.items() if name.rsplit("_", 1)[0] == roi.roi]
        axes = area.subplots(1, len(VIEWS), width_ratios=widths)
        for ax, (view, cut) in zip(axes, VIEWS.items(), strict=True):
            _view(ax, view, (roi.x, roi.y, roi.z)[cut], template, sides)
        title = f"{labels[roi.roi]} ({roi.source}, {roi.cm3:.1f} cm³)"
        area.suptitle(title, x=0.02, ha="left", size=7.5)
    return figure


def _view(ax: Axes, view: str, at: float, template: Image, masks: list[Image]) -> None:
    cut = VIEWS[view]
    spans = [[at] if axis == cut else span for axis, span in enumerate(SPANS)]
    points = np.stack(np.meshgrid(*spans, indexing="ij"), axis=-1).squeeze(cut)
    inside = np.any([_sample(mask, points) > 0 for mask in masks], axis=0)
    ax.imshow(_sample(template, points), cmap="gray", origin="lower")
    overlay = np.ma.masked_equal(inside, 0)
    ax.imshow(overlay, cmap=ListedColormap([ORANGE]), alpha=0.8, origin="lower")
    ax.set(xticks=[], yticks=[], frame_on=False)
    ax.set_xlabel(f"{view}, {'xyz'[cut]} = {at:.0f}", size=6, labelpad=1.5)
    for x, side, align in zip(
        (0.02, 0.98), "PA" if cut == 0 else "LR", ("left", "right"), strict=True
    ):
        ax.text(x, 0.98, side, color="white", size=6, ha=align, va="top", transform=ax.transAxes)


def _sample(image: Image, points: np.ndarray) -> np.ndarray:
    """Return the values (up, across) at world ``points`` (across, up, 3)."""
    voxels = apply_affine(np.linalg.inv(image.affine), points)
    return np.asarray(map_coordinates(image.get_fdata(), voxels.T, order=0, mode="grid-constant"))
