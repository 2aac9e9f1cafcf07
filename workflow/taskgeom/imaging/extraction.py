"""From NIfTI images to ROI time series."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from nibabel import Nifti1Header
from nilearn.signal import clean
from numpy.typing import NDArray

from taskgeom.errors import InputError
from taskgeom.imaging.images import Image, open_image, read_voxels
from taskgeom.imaging.masks import on_grid
from taskgeom.imaging.series import SIMULATED, RoiSeries, usable_voxels


class MaskedRuns(NamedTuple):
    """Raw BOLD in each mask."""

    rois: dict[str, list[NDArray[np.float32]]]  # (volumes, voxels) per run
    voxels: dict[str, Image]  # those behind the columns, in C order
    headers: list[Nifti1Header]
    simulated: bool


def mask_runs(paths: Sequence[Path], masks: Mapping[str, Image]) -> MaskedRuns:
    """Read each 4-D image once. A voxel that is constant or not finite in any run is dropped."""
    images = [open_image(path) for path in paths]
    affine, shape = images[0].affine, images[0].shape[:3]
    for path, image in zip(paths, images, strict=True):
        if image.ndim != 4:
            raise InputError(f"{path} has the shape {image.shape}. Give a 4-D time series.")
        if image.shape[:3] != shape or not np.allclose(image.affine, affine, atol=1e-3):
            raise InputError(f"{path} has another grid than {paths[0]}. Realign it to match.")
    grids = on_grid(masks, affine, shape)
    union = np.any(list(grids.values()), axis=0)
    runs = [read_voxels(path, image, union) for path, image in zip(paths, images, strict=True)]
    rois, voxels = {}, {}
    for name, inside in grids.items():
        own = [run[:, inside[union]] for run in runs]
        usable = usable_voxels(own, name, paths[0].parent)
        rois[name], inside[inside] = [run[:, usable] for run in own], usable
        voxels[name] = Image(inside.astype(np.uint8), affine)
    headers = [image.header for image in images]
    simulated = any(header["descrip"].item() == SIMULATED.encode() for header in headers)
    return MaskedRuns(rois, voxels, headers, simulated)


def extract_rois(sessions: Sequence[Path], masks: Mapping[str, Image]) -> RoiSeries:
    """Mask one image per session, and `standardise` the result."""
    rois, _, headers, simulated = mask_runs(sessions, masks)
    lengths = [int(header.get_data_shape()[3]) for header in headers]
    return RoiSeries({name: standardise(runs) for name, runs in rois.items()}, lengths, simulated)


def standardise(sessions: Sequence[NDArray[np.floating]]) -> NDArray[np.float32]:
    """Detrend and z-score each voxel within each session's (volumes, voxels), and stack them."""
    cleaned = [clean(part, detrend=True, standardize="zscore_sample") for part in sessions]
    return np.vstack(cleaned).astype(np.float32)
