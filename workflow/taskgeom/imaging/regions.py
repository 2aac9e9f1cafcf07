"""The voxels or vertices behind the columns of some patterns, and their spheres and parcels."""

import logging
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from nibabel.affines import apply_affine
from nibabel.cifti2.cifti2 import Cifti2Image
from nibabel.spatialimages import SpatialImage
from numpy.typing import NDArray
from scipy.ndimage import center_of_mass, label

from taskgeom.errors import InputError, listing
from taskgeom.imaging.atlases import label_names, whole_labels
from taskgeom.imaging.images import Image, is_simulated, open_image, read_mask
from taskgeom.imaging.masks import resampled
from taskgeom.imaging.rois import hemispheres_of, is_surface
from taskgeom.imaging.series import SIMULATED
from taskgeom.imaging.surfaces import Surface, at_places, dense_image, of_cifti, read_surface

log = logging.getLogger(__name__)

Columns = NDArray[np.integer]
MAX_RADIUS, MAX_PARCELS = 50, 5000  # mm, and how many


class Volume(NamedTuple):
    """A 3-D image, with 0 for NaN."""

    values: NDArray[np.float64]
    affine: NDArray[np.float64]
    source: object
    simulated: bool = False

    @property
    def names(self) -> dict[int, str]:
        """The labels' names, if a table has them."""
        return label_names(self.source) if isinstance(self.source, Path) else {}


Picture = Volume | Surface


def load_picture(given: Any, argument: str) -> Picture:
    """Read a file, or take one of nibabel's images."""
    if isinstance(given, str | PathLike):
        path = Path(given).expanduser()
        if is_surface(path):
            return read_surface(*hemispheres_of(path), parcels=argument == "parcels")
        values, affine = read_mask(path)
        return Volume(values, affine, source=path, simulated=is_simulated(open_image(path)))
    if isinstance(given, Cifti2Image):
        rows, places = map(given.header.get_axis, (0, 1))
        return of_cifti(given.dataobj, rows, places, Path(argument))
    if not (isinstance(given, SpatialImage) and given.ndim >= 3 and np.prod(given.shape[3:]) == 1):
        raise InputError(f"{argument} must be one 3-D image, or its path.")
    values = np.nan_to_num(given.get_fdata()).reshape(given.shape[:3])
    return Volume(values, given.affine, source=argument, simulated=is_simulated(given))


def values_at(picture: Picture, mask: Picture) -> NDArray[np.float64]:
    """Return a picture's value at each column, which is a place where the mask is not 0."""
    if isinstance(picture, Volume) and isinstance(mask, Volume):
        values = resampled(picture.values, picture.affine, mask.affine, mask.values.shape)
        return np.asarray(values[mask.values != 0])
    if isinstance(picture, Surface) and isinstance(mask, Surface):
        return np.asarray(at_places(picture, mask)[mask.values[0] != 0])
    raise InputError(
        f"Only one of {picture.source} and {mask.source} is a surface. Give two of a kind."
    )


def image_of(values: NDArray[np.floating], mask: Picture, name: str = "") -> Any:
    """Put a value per column in its place. The rest is NaN."""
    whole = np.full(mask.values.shape, np.nan, np.float32)
    whole[mask.values != 0] = values
    if isinstance(mask, Surface):
        return dense_image(whole[0], mask.places, name)
    image = Image(whole, mask.affine)
    image.header["descrip"] = SIMULATED if mask.simulated else ""
    image.header.set_xyzt_units("mm")
    return image


def spheres(mask: Volume, radius: float, usable: NDArray[np.bool_]) -> Callable[[int], Columns]:
    """Return what gives the columns within a radius (mm) of one, by their rank among the usable."""
    axes = mask.affine[:3, :3]
    reach = (
        np.ceil(radius * np.linalg.norm(np.linalg.inv(axes), axis=1))
        .astype(int)
        .clip(0, mask.values.shape)
    )
    steps = np.indices(2 * reach + 1).reshape(3, -1).T - reach
    # An affine is stored in single precision, and a voxel on the rim belongs to the sphere.
    steps = steps[np.linalg.norm(steps @ axes.T, axis=1) <= radius * (1 + 1e-6)]
    inside = np.pad(mask.values != 0, np.column_stack([reach, reach]))
    columns = np.full(inside.size, -1, np.int32)
    places = np.flatnonzero(inside)
    columns[places] = np.where(usable, usable.cumsum() - 1, -1)
    shifts = steps @ [inside.shape[1] * inside.shape[2], inside.shape[2], 1]

    def around(centre: int) -> Columns:
        near = columns[places[centre] + shifts]
        return np.asarray(near[near >= 0])

    return around


def parcel_labels(parcels: Picture, mask: Picture) -> Columns:
    """Return each column's parcel, or 0, and name the parcels that get none."""
    every = np.unique(whole_labels(np.nan_to_num(parcels.values), parcels.source))
    if len(every) > MAX_PARCELS + 1:
        raise InputError(f"{parcels.source} has over {MAX_PARCELS:,} labels. Give a coarser atlas.")
    labels = whole_labels(values_at(parcels, mask), parcels.source)
    if not labels.any():
        raise InputError(
            f"{parcels.source} has no parcel in {mask.source}. Give both in one space."
        )
    if lost := np.setdiff1d(every, [0, *np.unique(labels)]).tolist():
        names = parcels.names
        log.warning(
            "%s: %d parcels lie outside the mask or between its voxels, and are left out: %s.",
            *(parcels.source, len(lost), listing(names.get(number, number) for number in lost)),
        )
    return labels


def centre_columns(centres: Picture, mask: Volume) -> Columns:
    """Return the columns that get a sphere, and say which seeds get none."""
    columns = np.flatnonzero(values_at(centres, mask))
    assert isinstance(centres, Volume)  # or values_at has refused it
    seeds, count = label(centres.values != 0, np.ones((3, 3, 3)))
    found = values_at(centres._replace(values=seeds.astype(float)), mask)
    if lost := np.setdiff1d(np.arange(count) + 1, found).tolist():
        places = apply_affine(centres.affine, center_of_mass(seeds > 0, seeds, lost)).round()
        log.warning(
            "%s: %d seeds lie outside the mask or between its voxels, and get no sphere: %s mm.",
            *(centres.source, len(lost), listing(map(tuple, places.tolist()))),
        )
    return columns
