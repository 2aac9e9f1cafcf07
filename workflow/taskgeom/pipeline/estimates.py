"""A group whose estimates exist already: the config's ``bids.patterns`` and ``bids.labels``."""

import glob
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from taskgeom.errors import InputError, listing
from taskgeom.imaging.bids import LABEL, natural_order, same_label
from taskgeom.io.files import require_file
from taskgeom.io.image_files import are_images, matching

SUBJECT = "{subject}"
PATTERN_KEYS = (  # how estimates are made from BOLD
    *("task", "space", "derivatives", "select"),
    *("method", "lag", "confounds", "baseline", "start_time"),
)


def has_estimates(bids: Mapping[str, Any]) -> bool:
    """Say whether the section names estimates, so that no BOLD is read."""
    return bool(bids.keys() & {"patterns", "labels"})


def check_estimates(bids: Mapping[str, Any]) -> None:
    """Refuse keys that do not go with estimates, and a participant who lacks a file."""
    if not bids.keys() >= {"patterns", "labels"} or SUBJECT not in bids["patterns"]:
        raise InputError(
            f"Give both bids.patterns and bids.labels. The first needs {SUBJECT} in its path."
        )
    if odd := [key for key in PATTERN_KEYS if key in bids and key != "space"]:
        raise InputError(f"bids.{odd[0]} is for BOLD, and bids.patterns are estimates. Remove it.")
    if bids["rois"] and not are_images(bids["patterns"]):
        raise InputError(
            "bids.rois needs images as bids.patterns. Of arrays, save a matrix for each ROI in one "
            ".npz or .mat file per participant."
        )
    for subject in subjects_with_estimates(bids):
        for file in estimate_files(bids, subject):
            require_file(file)


def subjects_with_estimates(bids: Mapping[str, Any]) -> list[str]:
    """Return the participants asked for, or all for whom either path names a file."""
    found = {label for key in ("patterns", "labels") for label in _labels_in(bids[key])}
    if not (subjects := sorted(found, key=natural_order)):
        raise InputError(
            f"No file matches bids.patterns: {bids['patterns']}. Check the path. {SUBJECT} stands "
            "for letters and digits."
        )
    chosen = []
    for asked in bids.get("subjects", subjects):
        label = asked.removeprefix("sub-")
        same = [label] if label in found else [s for s in subjects if same_label(s, label)]
        if len(same) != 1:
            raise InputError(
                f"bids.subjects: {asked} has no files. Choose from {listing(subjects)}."
            )
        chosen += same
    return [*dict.fromkeys(chosen)]


def _labels_in(template: str) -> list[str]:
    if SUBJECT not in (template := str(Path(template).expanduser())):
        return []
    first, *rest = (
        re.escape(part).replace(r"\*", "[^/]*").replace(r"\?", "[^/]")
        for part in template.split(SUBJECT)
    )
    pattern = re.compile(f"{first}(?P<label>{LABEL})" + "(?P=label)".join(rest))
    files = glob.glob(template.replace("[", "[[]").replace(SUBJECT, "*"))
    return [match["label"] for file in files if (match := pattern.fullmatch(file))]


def path_of(bids: Mapping[str, Any], key: str, subject: str) -> str:
    """Return a participant's ``patterns`` or ``labels``."""
    return str(Path(bids[key].replace(SUBJECT, subject)).expanduser())


def estimate_files(bids: Mapping[str, Any], subject: str) -> list[Path]:
    """List a participant's patterns and labels."""
    return [*matching(path_of(bids, "patterns", subject)), Path(path_of(bids, "labels", subject))]
