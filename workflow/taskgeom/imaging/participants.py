"""A participant's existing estimates, in the form that `patterns.extract_patterns` gives."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from taskgeom.errors import InputError
from taskgeom.imaging.betas import ADVICE, in_mask, open_betas
from taskgeom.imaging.masks import make_masks, on_grid, require_mni
from taskgeom.imaging.patterns import EventPatterns
from taskgeom.imaging.regions import Picture, Volume, image_of
from taskgeom.imaging.rois import Roi
from taskgeom.io.arrays import load_patterns, matrices_in
from taskgeom.io.image_files import are_images
from taskgeom.io.tables import read_user_table

WHOLE = "all"  # the ROI of a file with one matrix


def read_estimates(
    patterns: str, labels: str, wanted: list[str], rois: Mapping[str, Roi], space: str | None
) -> EventPatterns:
    """Read images in each of the ``rois``, or take each matrix of a file as an ROI.

    For a map, a matrix has one ROI: the mask of its columns.
    """
    table, voxels, simulated = read_user_table(Path(labels), wanted), {}, False
    if are_images(patterns):
        betas = open_betas(patterns)
        if any("atlas" in roi for roi in rois.values()) and not (space or "").startswith("MNI"):
            require_mni(*betas.images[0])
        masks, simulated = on_grid(make_masks(rois), betas.affine, betas.shape), betas.simulated
        union, found = np.any([*masks.values()], axis=0), {}
        values = betas.read(union)
        union_estimated = ~np.isnan(values).all(axis=0)
        for name, inside in masks.items():
            if not (columns := inside[union] & union_estimated).any():
                raise InputError(f"{patterns} is NaN in all of the ROI {name}. Check their spaces.")
            found[name], inside[union] = values[:, columns], columns
            mask = Volume(inside.astype(float), betas.affine, name, simulated)
            voxels[name] = _image(mask)
    elif rois:
        ((name, roi),) = rois.items()
        array, picture = in_mask(patterns, roi["mask"], (), None, whole=True)
        found = {name: array.values}
        voxels[name] = _image(picture)
    else:
        names = matrices_in(Path(patterns).expanduser())
        variables = {name: name for name in names} if len(names) > 1 else {WHOLE: None}
        found = {
            f"{name}_LR": load_patterns(patterns, variable, trials=len(table)).values
            for name, variable in variables.items()
        }
    for name, matrix in found.items():
        if matrix.ndim != 2 or len(matrix) != len(table):
            raise InputError(
                f"{patterns} has the shape {matrix.shape} in {name.removesuffix('_LR')}, and "
                f"{labels} has {len(table)} rows. {ADVICE}"
            )
    return EventPatterns(found, table, voxels=voxels, simulated=simulated, space=space)


def _image(mask: Picture) -> Any:
    return image_of(np.ones(np.count_nonzero(mask.values)), mask)
