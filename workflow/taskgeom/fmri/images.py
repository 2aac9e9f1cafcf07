"""NIfTI files, read so that a fault names its file."""

import zlib
from pathlib import Path

import nibabel as nib
import numpy as np
from nibabel.filebasedimages import ImageFileError
from nibabel.spatialimages import HeaderDataError, SpatialImage
from nibabel.wrapstruct import WrapStructError

from taskgeom.errors import InputError

Image = nib.Nifti1Image
FAULTS = (OSError, EOFError, zlib.error, ImageFileError, HeaderDataError, WrapStructError)


def read_image(path: Path) -> Image:
    """Load the data now, so that a damaged file fails here."""
    try:
        image = nib.load(path)
        if not isinstance(image, SpatialImage):
            raise ImageFileError("it is no volume")
        header = image.header if isinstance(image, Image) else None
        return Image(np.asarray(image.dataobj), image.affine, header)
    except FAULTS as error:
        raise InputError(f"{path} cannot be read as NIfTI ({error}). Copy it again.") from None
