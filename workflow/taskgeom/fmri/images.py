"""NIfTI files, read so that a fault names its file."""

import zlib
from pathlib import Path

import nibabel as nib
import numpy as np
from nibabel.filebasedimages import ImageFileError
from nibabel.spatialimages import HeaderDataError
from nibabel.wrapstruct import WrapStructError

from taskgeom.errors import InputError

Image = nib.Nifti1Image
FAULTS = (OSError, EOFError, zlib.error, ImageFileError, HeaderDataError, WrapStructError)


def read_image(path: Path, placed: bool = False) -> Image:
    """Load the data now, so that a damaged file fails here.

    A ``placed`` image must say where it lies, since nibabel would otherwise make that up.
    """
    try:
        image = nib.load(path)
        if not isinstance(image, nib.Nifti1Pair):
            raise ImageFileError(f"it is of the kind {type(image).__name__}")
        if placed and not (image.header["sform_code"] or image.header["qform_code"]):
            raise InputError(f"{path} has no sform or qform. Save it again, in MNI space.")
        return Image(np.asarray(image.dataobj), image.affine, image.header)
    except FAULTS as error:
        raise InputError(f"{path} cannot be read as NIfTI ({error}). Copy or convert it.") from None
