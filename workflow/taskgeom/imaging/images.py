"""NIfTI files, read so that a fault names its file."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import nibabel as nib
import numpy as np
from nibabel.filebasedimages import ImageFileError
from nibabel.spatialimages import HeaderDataError
from nibabel.wrapstruct import WrapStructError
from numpy.typing import NDArray

from taskgeom.errors import InputError
from taskgeom.imaging.series import SIMULATED
from taskgeom.io.files import require_file

Image = nib.Nifti1Image
FAULTS = (
    OSError,
    EOFError,
    ValueError,
    zlib.error,
    ImageFileError,
    HeaderDataError,
    WrapStructError,
)
CHUNK = 2**25  # values in memory at once


@contextmanager
def _reading(path: object) -> Iterator[None]:
    try:
        yield
    except FAULTS as error:
        raise InputError(
            f"{path} cannot be read as NIfTI ({error}). Copy it again, or convert it."
        ) from None


def open_image(path: Path) -> Any:
    """Read the header alone."""
    require_file(path)
    with _reading(path):
        image = nib.load(path)
        if not isinstance(image, nib.Nifti1Pair):
            raise ImageFileError(f"it is of the kind {type(image).__name__}")
        # Kept open, or each slice of a compressed file would unpack all before it.
        return nib.load(path, keep_file_open=True, mmap=False)


def is_simulated(image: Any) -> bool:
    """Say whether an image bears the mark of our simulations."""
    return (
        isinstance(image, nib.Nifti1Pair) and image.header["descrip"].item() == SIMULATED.encode()
    )


def volumes_of(source: object, image: Any) -> Iterator[NDArray[Any]]:
    """Yield a few volumes at a time, along a fourth axis."""
    step = max(1, CHUNK // int(np.prod(image.shape[:3])))
    for start in range(0, image.shape[3] if image.ndim == 4 else 1, step):
        with _reading(source):
            part = image.dataobj[..., start : start + step] if image.ndim == 4 else image.dataobj
            block = np.asarray(part).reshape(*image.shape[:3], -1)
        yield block


def read_voxels(path: Path, image: Any, inside: NDArray[np.bool_]) -> NDArray[np.float32]:
    """Return (volumes, voxels) of an `open_image`, in one pass that holds few volumes at once."""
    return np.vstack([block[inside].T for block in volumes_of(path, image)], dtype=np.float32)


def read_mask(path: Path, first: bool = False) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return a 3-D image's values, with 0 for NaN, and its affine. ``first`` allows a series."""
    image = open_image(path)
    if first and image.ndim == 4:
        with _reading(path):
            image = image.slicer[..., :1]
    if image.ndim < 3 or np.prod(image.shape[3:]) > 1:
        raise InputError(f"{path} has the shape {image.shape}. Give one 3-D image.")
    if not (image.header["sform_code"] or image.header["qform_code"]):  # nibabel would make one up
        raise InputError(f"{path} has no sform or qform. Save it again, in the BOLD's space.")
    with _reading(path):
        return np.nan_to_num(image.get_fdata()).reshape(image.shape[:3]), image.affine
