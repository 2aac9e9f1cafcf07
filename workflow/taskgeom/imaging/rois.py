"""Which ROIs there are: those of resources/rois.yaml, as the config changes them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from taskgeom.resources import RESOURCES, read_yaml

Roi = Mapping[str, Any]  # as in rois.yaml
IMAGE_KEYS = ("mask", "left", "right")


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
