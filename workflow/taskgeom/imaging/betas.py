"""Estimates that another tool has made, as images: a volume for each trial or condition."""

from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from nibabel.cifti2.cifti2 import Cifti2Image
from nibabel.cifti2.cifti2_axes import SeriesAxis
from numpy.typing import NDArray

from taskgeom.errors import InputError
from taskgeom.imaging.images import Image, is_simulated, open_image, volumes_of
from taskgeom.imaging.masks import ATLASES, binarise, make_masks, on_grid, require_mni
from taskgeom.imaging.regions import Picture, Volume, load_picture
from taskgeom.imaging.rois import is_surface
from taskgeom.imaging.surfaces import Surface, read_surface
from taskgeom.io.adapters import Array
from taskgeom.io.arrays import load_patterns
from taskgeom.io.image_files import are_images, matching, require_natural_order

ADVICE = (
    "Give a row for each volume. An estimate that is no trial, such as SPM's for a run's mean or "
    "motion, needs a row with n/a as its factors."
)

Voxels = NDArray[np.bool_]


class Betas(NamedTuple):
    """Images on one grid, of which only the headers have been read."""

    images: list[tuple[object, Any]]  # each with its name
    source: str

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.images[0][1].shape[:3])

    @property
    def affine(self) -> NDArray[np.float64]:
        return np.asarray(self.images[0][1].affine)

    @property
    def simulated(self) -> bool:
        return any(is_simulated(image) for _, image in self.images)

    def volumes(self) -> Iterator[NDArray[Any]]:
        """Yield a few volumes at a time, along the last axis."""
        for name, image in self.images:
            yield from volumes_of(name, open_image(name) if isinstance(name, Path) else image)

    def read(self, inside: Voxels) -> NDArray[np.float32]:
        """Return (volumes, voxels), with the voxels in C order."""
        count = sum(int(np.prod(image.shape[3:])) for _, image in self.images)
        values, start = np.empty((count, inside.sum()), np.float32), 0
        for block in self.volumes():
            values[start : (start := start + block.shape[3])] = block[inside].T
        return values

    def estimated(self) -> Voxels:
        """Mark the voxels that are not always NaN or 0, as those outside a tool's own mask are."""
        inside = np.zeros(self.shape, dtype=bool)
        for block in self.volumes():
            inside |= (np.isfinite(block) & (block != 0)).any(axis=3)
        return inside

    def require_grid(self, shape: Sequence[int], affine: Any, name: object) -> None:
        """Refuse another grid, on which the same place in the array is another in the brain."""
        if tuple(shape) != self.shape or not np.allclose(affine, self.affine, atol=1e-3):
            how = "another affine" if tuple(shape) == self.shape else f"the shape {tuple(shape)}"
            raise InputError(
                f"{name} is not on the grid of {self.images[0][0]}: it has {how}. If both are in "
                "one space, resample it, as with nilearn.image.resample_to_img."
            )


def open_betas(given: Any) -> Betas:
    """Take a 3-D or 4-D image, its path, a pattern of paths, or a list of any of these."""
    listed = [*given] if isinstance(given, list | tuple) else [given]
    paths = [Path(item) for item in listed if isinstance(item, str | PathLike)]
    require_natural_order(paths)
    images: list[tuple[object, Any]] = []
    for at, item in enumerate(listed):
        if isinstance(item, str | PathLike):
            images += [(path, open_image(path)) for path in matching(item)]
        else:
            images.append(("patterns" if len(listed) == 1 else f"patterns[{at}]", item))
    betas = Betas(images, str(paths[0]) if len(paths) == len(listed) == 1 else "patterns")
    for name, image in images:
        if not (hasattr(image, "affine") and image.ndim in (3, 4)):
            raise InputError(f"{name} has the shape {image.shape}. Give 3-D or 4-D images.")
        betas.require_grid(image.shape[:3], image.affine, name)
    return betas


def chosen_columns(patterns: Any, mask: Any, regions: Sequence[Any], variable: str | None) -> Any:
    """Return the patterns of `in_mask`, with each voxel's indices. A surface needs no mask."""
    if mask is None and not regions and isinstance(surface := _if_surface(patterns), Cifti2Image):
        return surface
    array, picture = in_mask(patterns, mask, regions, variable)
    if not isinstance(picture, Volume):
        return array
    return array._replace(features=pd.DataFrame(np.argwhere(picture.values), columns=[*"ijk"]))


def _if_surface(patterns: Any) -> Any:
    if not (isinstance(patterns, str | PathLike) and is_surface(Path(patterns))):
        return patterns
    series = read_surface(Path(patterns).expanduser())
    return Cifti2Image(series.values, (SeriesAxis(0, 1, len(series.values)), series.places))


def in_mask(
    patterns: Any, mask: Any, regions: Sequence[Any], variable: str | None, whole: bool = False
) -> tuple[Array, Picture]:
    """Return (trials, the mask's columns), and the mask as it was applied.

    ``patterns`` are images, an array of the mask's shape with a last axis of trials, or the columns
    already. ``mask`` is an image, or with ``regions`` an atlas. With ``whole``, a graded or
    labelled mask counts wherever it is not 0.
    """
    if regions and mask is None:
        raise InputError("regions needs an atlas. Give one as the mask.")
    patterns, betas = _if_surface(patterns), None
    if are_images(patterns) and not isinstance(patterns, Cifti2Image):
        betas = open_betas(patterns)
    elif mask is None:
        raise InputError("These patterns do not say which voxels they are of. Give their mask.")
    picture = _picture(mask, regions, betas, whole)
    inside = picture.values != 0
    if betas is None:
        return _columns(patterns, picture, variable), picture
    if isinstance(picture, Surface):
        raise InputError(f"{picture.source} is a surface, and the patterns are volumes.")
    values = betas.read(inside)
    if not (estimated := ~np.isnan(values).all(axis=0)).any():
        raise InputError(
            f"{betas.source} has no value in {picture.source}. Give both in one space."
        )
    inside[inside] = estimated  # NaN is how SPM marks what lies outside its own mask
    values = values if estimated.all() else values[:, estimated]
    simulated = picture.simulated or betas.simulated
    applied = picture._replace(values=inside.astype(float), simulated=simulated)
    return Array(values, betas.source, advice=ADVICE), applied


def _picture(mask: Any, regions: Sequence[Any], betas: Betas | None, whole: bool) -> Picture:
    if mask is None:
        assert betas
        return Volume(betas.estimated().astype(float), betas.affine, source=betas.source)
    if isinstance(mask, str) and mask in ATLASES:
        if not (regions and betas):
            raise InputError(f"{mask} needs images as patterns, and regions such as Hippocampus.")
        require_mni(*betas.images[0])
        (image,) = make_masks(
            {mask: {"atlas": mask, "regions": regions, "bilateral": True}}
        ).values()
    else:
        picture = load_picture(mask, "mask")
        if regions or not whole:
            roi = {"labels": regions} if regions else {}
            chosen = binarise(picture.values, roi, picture.source, picture.names if regions else {})
            picture = picture._replace(values=chosen.astype(float))
        if not (betas and isinstance(picture, Volume)):
            return picture
        if not regions:
            betas.require_grid(picture.values.shape, picture.affine, picture.source)
            return picture
        image, mask = Image(picture.values, picture.affine), picture.source
    # An atlas comes on a grid of its own.
    (inside,) = on_grid({str(mask): image}, betas.affine, betas.shape).values()
    return Volume(inside.astype(float), betas.affine, source=mask)


def _columns(patterns: Any, mask: Picture, variable: str | None) -> Array:
    if isinstance(patterns, Cifti2Image):
        if not (isinstance(mask, Surface) and patterns.header.get_axis(1) == mask.places):
            raise InputError(f"The patterns are not on the grid of {mask.source}. Resample one.")
        return Array(patterns.get_fdata()[:, mask.values[0] != 0], "patterns")
    array, inside = load_patterns(patterns, variable, axes=4), mask.values != 0
    if array.values.ndim == 4 and array.values.shape[:3] == inside.shape:  # as GLMsingle gives them
        return array._replace(values=array.values[inside].T, advice=ADVICE)
    if array.values.ndim == 4 or array.values.shape[1] != inside.sum():
        raise InputError(
            f"{mask.source} has {inside.sum():,} voxels, so the patterns must be trials × "
            f"{inside.sum():,}, or images on its grid. {array.source} has the shape "
            f"{array.values.shape}. Give the mask that they were taken from."
        )
    return array
