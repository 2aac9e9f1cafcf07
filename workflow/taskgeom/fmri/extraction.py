"""From NIfTI images to ROI time series."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from nilearn.masking import apply_mask
from nilearn.signal import clean
from numpy.typing import NDArray

from taskgeom.errors import InputError
from taskgeom.fmri.images import Image, read_image
from taskgeom.fmri.masks import on_grid
from taskgeom.fmri.series import SIMULATED, RoiSeries, usable_voxels


def extract_rois(sessions: Sequence[Path], masks: Mapping[str, Image]) -> RoiSeries:
    """Mask one 4-D image per session, and `standardise` the result.

    Each image is read once. A voxel that is constant or not finite in any session is dropped.
    """
    parts: list[NDArray[np.float32]] = []
    simulated = False
    for path in sessions:
        image = read_image(path)
        if image.ndim != 4:
            raise InputError(f"{path} has the shape {image.shape}. Give a 4-D time series.")
        if not parts:
            affine, shape = image.affine, image.shape[:3]
            voxels = on_grid(masks, affine, shape)
            union = np.any(list(voxels.values()), axis=0)
        elif image.shape[:3] != shape or not np.allclose(image.affine, affine, atol=1e-3):
            raise InputError(f"{path} has another grid than {sessions[0]}. Resample it to match.")
        parts.append(apply_mask(image, Image(union.astype(np.uint8), affine), ensure_finite=False))
        simulated |= image.header["descrip"].item() == SIMULATED.encode()

    rois = {}
    for name, inside in voxels.items():
        own = [part[:, inside[union]] for part in parts]
        usable = usable_voxels(own, name, sessions[0].parent)
        rois[name] = standardise([part[:, usable] for part in own])
    return RoiSeries(rois, [len(part) for part in parts], simulated)


def standardise(sessions: Sequence[NDArray[np.floating]]) -> NDArray[np.float32]:
    """Detrend and z-score each voxel within each session's (volumes, voxels), and stack them."""
    cleaned = [clean(part, detrend=True, standardize="zscore_sample") for part in sessions]
    return np.vstack(cleaned).astype(np.float32)
