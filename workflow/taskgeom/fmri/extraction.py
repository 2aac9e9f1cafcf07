"""From NIfTI images to ROI time series."""

import logging
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from nibabel.filebasedimages import ImageFileError
from nibabel.spatialimages import HeaderDataError
from nibabel.wrapstruct import WrapStructError
from nilearn.masking import apply_mask
from nilearn.signal import clean
from numpy.typing import NDArray

from taskgeom.errors import InputError
from taskgeom.fmri.atlas import Image, on_grid
from taskgeom.fmri.series import SIMULATED, RoiSeries

log = logging.getLogger(__name__)


def extract_rois(sessions: Sequence[Path], masks: Mapping[str, Image]) -> RoiSeries:
    """Mask one 4-D image per session, then detrend and z-score each voxel within its session.

    Each image is read once. A voxel that is constant or not finite in any session is dropped.
    """
    parts: list[NDArray[np.float32]] = []
    simulated = False
    for path in sessions:
        image = _read(path)
        if not parts:
            affine, shape = image.affine, image.shape[:3]
            voxels = on_grid(masks, affine, shape)
            union = np.any(list(voxels.values()), axis=0)
        elif image.shape[:3] != shape or not np.allclose(image.affine, affine, atol=1e-3):
            raise InputError(f"{path} has another grid than {sessions[0]}. Resample it to match.")
        parts.append(apply_mask(image, Image(union.astype(np.uint8), affine), ensure_finite=False))
        simulated |= image.header["descrip"].item() == SIMULATED.encode()

    usable = np.all([np.isfinite(p).all(axis=0) & (p != p[0]).any(axis=0) for p in parts], axis=0)
    for name, inside in voxels.items():
        if not usable[inside[union]].any():
            raise InputError(
                f"{sessions[0].parent}: {name} has no signal. Check the field of view."
            )
        if dropped := (~usable[inside[union]]).sum():
            log.warning("%s: dropped %d constant or missing voxels.", name, dropped)
    cleaned = np.vstack(
        [clean(part[:, usable], detrend=True, standardize="zscore_sample") for part in parts]
    ).astype(np.float32)
    rois = {name: cleaned[:, inside[union][usable]] for name, inside in voxels.items()}
    return RoiSeries(rois, [len(part) for part in parts], simulated)


def _read(path: Path) -> Image:
    """Load the data now, so that a damaged file fails here, by name."""
    try:
        image = Image.from_filename(path)
        loaded = Image(np.asarray(image.dataobj), image.affine, image.header)
    except (
        OSError,
        EOFError,
        zlib.error,
        ImageFileError,
        HeaderDataError,
        WrapStructError,
    ) as error:
        raise InputError(f"{path} cannot be read as NIfTI ({error}). Copy it again.") from None
    if loaded.ndim != 4:
        raise InputError(f"{path} has the shape {loaded.shape}. Give a 4-D time series.")
    return loaded
