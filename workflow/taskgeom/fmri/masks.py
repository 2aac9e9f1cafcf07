"""Masks on disk, and on the grid of the BOLD."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from nibabel.affines import from_matvec
from nilearn.image import resample_img
from nilearn.image.resampling import BoundingBoxError
from numpy.typing import NDArray

from taskgeom.errors import InputError
from taskgeom.fmri.images import Image


def save_masks(masks: Mapping[str, Image], folder: Path) -> None:
    """Write a NIfTI file per mask. Numbers in the files' names keep the order."""
    folder.mkdir(parents=True)
    for number, (name, mask) in enumerate(masks.items()):
        mask.to_filename(folder / f"{number:03d}_{name}.nii.gz")


def load_masks(folder: Path) -> dict[str, Image]:
    """Read what `save_masks` wrote."""
    return {
        path.name.removesuffix(".nii.gz").split("_", 1)[1]: Image.from_filename(path)
        for path in sorted(folder.glob("*.nii.gz"))
    }


def on_grid(
    masks: Mapping[str, Image], affine: NDArray[np.float64], shape: tuple[int, ...]
) -> dict[str, NDArray[np.bool_]]:
    """Resample masks to a voxel grid, by nearest neighbour in world coordinates."""
    voxels = {}
    for name, mask in masks.items():
        # Without a margin, the outer half of the outer voxels is lost, and a single slice wholly.
        padded = Image(
            np.pad(np.asarray(mask.dataobj), 1), mask.affine @ from_matvec(np.eye(3), [-1] * 3)
        )
        voxels[name] = _resample(padded, affine, shape)
        if not voxels[name].any():
            raise InputError(
                f"The ROI {name.removesuffix('_LR')} has no voxel on the BOLD's grid. "
                "Check that both are in one space, or use smaller voxels."
            )
    return voxels


def _resample(
    mask: Image, affine: NDArray[np.float64], shape: tuple[int, ...]
) -> NDArray[np.bool_]:
    try:
        return np.asarray(resample_img(mask, affine, shape, "nearest").get_fdata() > 0)
    except BoundingBoxError:  # the two do not meet
        return np.zeros(shape, dtype=bool)
