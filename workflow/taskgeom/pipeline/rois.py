"""Checks on the ROIs that a config defines."""

from collections.abc import Iterable, Mapping
from typing import Any

from taskgeom.errors import InputError, suggestion
from taskgeom.imaging.rois import Roi, default_rois, images_of, resolve_rois

# Each way to define an ROI, and the keys that go with it.
FORMS = {
    "atlas": {"regions", "bilateral"},
    "mask": {"labels", "threshold", "bilateral"},
    "left": {"right", "labels", "threshold"},
    "right": {"labels", "threshold"},
}


def check_rois(fmri: Mapping[str, Any]) -> None:
    """Refuse an ROI that is half defined or unknown. The schema has checked the single values."""
    known = default_rois() | fmri["rois"]
    _require_known("fmri.omit_rois", fmri["omit_rois"], known)
    _require_known("fmri.simulation.geometry", fmri["simulation"]["geometry"], known)
    if not (rois := resolve_rois(fmri)):
        raise InputError("fmri.omit_rois leaves no ROI. Keep one.")
    check_definitions(rois)


def check_definitions(rois: Mapping[str, Roi]) -> None:
    """Refuse an ROI whose keys do not go together, or whose image is not there."""
    for name, roi in rois.items():
        _check_form(name, roi)
        for path in images_of(roi).values():
            if not (path.is_file() or path.is_symlink()):
                raise InputError(f"The ROI {name}: {path} is not a file. Check the path.")


def _require_known(key: str, names: Iterable[str], known: Mapping[str, Roi]) -> None:
    for name in names:
        if name not in known:
            raise InputError(f"{key}: {name} is not an ROI. {suggestion(name, known)}")


def _check_form(name: str, roi: Roi) -> None:
    form = next((key for key in FORMS if key in roi), None)
    if form is None or (form == "atlas" and "regions" not in roi):
        raise InputError(f"The ROI {name} needs atlas and regions, or mask, or left and right.")
    if strays := sorted(roi.keys() - {form, "in_front_of", "note"} - FORMS[form]):
        raise InputError(f"The ROI {name} has {form}, and {strays[0]} does not go with that.")
    if {"labels", "threshold"} <= roi.keys():
        raise InputError(f"The ROI {name} has labels and a threshold. Keep one.")
