"""Masks on disk, and on the grid of the BOLD."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from nilearn.image import resample_img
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
        voxels[name] = resample_img(mask, affine, shape, interpolation="nearest").get_fdata() > 0
        if not voxels[name].any():
            raise InputError(
                f"The ROI {name} has no voxel on the BOLD's grid. "
                "Check that both are in one space, or use smaller voxels."
            )
    return voxels
