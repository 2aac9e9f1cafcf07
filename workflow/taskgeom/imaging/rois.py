"""Which ROIs there are: those of resources/rois.yaml, as the config changes them."""

import glob
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from taskgeom.errors import InputError
from taskgeom.resources import RESOURCES, read_yaml

Roi = Mapping[str, Any]  # as in rois.yaml
IMAGE_KEYS = ("mask", "left", "right")
BIDS_DEPTH = 4  # folders from a file up to its dataset's top: func, session, participant, top


def default_rois() -> dict[str, Roi]:
    """Return the paper's ROIs."""
    rois: dict[str, Roi] = read_yaml(RESOURCES / "rois.yaml")
    return rois


def resolve_rois(fmri: Mapping[str, Any]) -> dict[str, Roi]:
    """Apply ``rois`` and ``omit_rois`` of the config's fmri section to the paper's ROIs."""
    rois = default_rois() | fmri["rois"]
    return {name: roi for name, roi in rois.items() if name not in fmri["omit_rois"]}


def images_of(roi: Roi) -> dict[str, Path]:
    """Return the image files that an ROI names, by key."""
    return {key: Path(roi[key]).expanduser() for key in IMAGE_KEYS if key in roi}


def is_surface(path: Path) -> bool:
    """Tell CIFTI and GIFTI files from NIfTI volumes, by their names."""
    return bool(re.search(r"\.(gii|[dp](label|scalar|tseries)\.nii(\.gz)?)$", path.name))


def hemispheres_of(path: Path) -> list[Path]:
    """Return the two files in whose name a ? stands for the hemisphere, or else the one."""
    if "?" not in path.name:
        return [path]
    found = sorted(path.parent.glob(glob.escape(path.name).replace("[?]", "?")))
    if len(found) != 2:
        raise InputError(
            f"{path} matches {len(found)} files. The ? must stand for two hemispheres."
        )
    return found


def names_of(image: Path) -> Path:
    """Return the table of an image's label names, or where it would be.

    By BIDS's inheritance, one further up applies if its name is made of parts of the image's.
    """
    beside = image.with_name(re.sub(r"\.(nii|img|hdr)(\.gz)?$", "", image.name) + ".tsv")
    if beside.is_file():
        return beside
    parts = beside.stem.split("_")
    for folder in beside.absolute().parents[:BIDS_DEPTH]:
        above = sorted(folder.glob(f"*{glob.escape(parts[-1])}.tsv"), key=lambda p: -len(p.name))
        if fitting := [path for path in above if set(path.stem.split("_")) <= set(parts)]:
            return fitting[0]
    return beside


def files_of(roi: Roi) -> list[Path]:
    """List all that an ROI is read from: its images, their other halves, and tables of names."""
    images = [*images_of(roi).values()]
    halves = [
        image.with_suffix(suffix)
        for image in images
        for suffix in (".hdr", ".img")
        if image.suffix in (".hdr", ".img") and suffix != image.suffix
    ]
    tables = [names_of(image) for image in images if "labels" in roi]
    return images + [path for path in halves + tables if path.is_file()]
