"""A BIDS dataset's folders and participants. Light enough for the Snakefile."""

import re
from pathlib import Path

from taskgeom.errors import InputError, listing

FMRIPREP = "derivatives/fmriprep"
NATIVE_SPACES = ("T1w", "T2w", "anat", "individual", "func", "boldref", "run", "scanner", "orig")
VOLUMES, SURFACES = ("bold.nii", "bold.nii.gz"), ("bold.dtseries.nii", "bold.func.gii")
LABEL = "[A-Za-z0-9+]+"


def is_bids(path: Path) -> bool:
    """Say whether a folder has participants' folders, as a BIDS dataset does."""
    return path.is_dir() and any(folder.is_dir() for folder in path.glob("sub-*"))


def subject_labels(root: Path) -> list[str]:
    """Return the participants' labels, without ``sub-``."""
    if not is_bids(root):
        raise InputError(f"{root} has no folder like sub-01. Give the top of a BIDS dataset.")
    labels = [path.name.removeprefix("sub-") for path in root.glob("sub-*") if path.is_dir()]
    return sorted((label for label in labels if re.fullmatch(LABEL, label)), key=natural_order)


def natural_order(label: str) -> tuple[int, str]:
    """Sort numbers by value, so that 10 follows 2."""
    return (int(label) if label.isdecimal() else -1, label)


def same_label(first: str, second: str) -> bool:
    """Compare two entities' values, where 1 is 01."""
    return (
        int(first) == int(second) if first.isdecimal() and second.isdecimal() else first == second
    )


def find_subject(root: Path, asked: str | None) -> str:
    """Return the participant asked for, or the only one."""
    subjects = subject_labels(root)
    label = None if asked is None else asked.removeprefix("sub-")
    if label is not None and label in subjects:
        return label
    found = [subject for subject in subjects if label is None or same_label(subject, label)]
    if len(found) != 1:
        cause = "several participants" if found else f"no sub-{label}"
        raise InputError(f"{root} has {cause}. Choose a subject from {listing(subjects)}.")
    return found[0]


def find_derivatives(root: Path, given: str | None, space: str | None) -> Path | None:
    """Return fMRIPrep's folder, or None for the raw images. To name a space is to ask for it."""
    if given is None and space is None:
        return None
    path = Path(given or "").expanduser()
    places = [root / FMRIPREP, root / "derivatives"]
    if given:
        places = [path, root / path, root / "derivatives" / path]
    for place in places:
        for folder in (place, place / "fmriprep"):
            if is_bids(folder):
                return folder
    raise InputError(f"{places[0]} has no folder like sub-01. Give fMRIPrep's as derivatives.")


def functional_files(root: Path, subject: str) -> list[Path]:
    """List a participant's functional files, and those above them that they may inherit from."""
    top = root / f"sub-{subject}"
    folders = [root, top, *top.glob("ses-*"), top / "func", *top.glob("ses-*/func")]
    files = (path for folder in folders if folder.is_dir() for path in sorted(folder.iterdir()))
    return [path for path in files if not path.name.startswith(".") and not path.is_dir()]
