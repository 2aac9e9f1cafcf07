"""Where the authors' files lie: their records, and their BOLD. Light enough for the Snakefile.

The authors named their records after the participants. So a record is known by its checksum, or
else by a sub-NN in its name, and no other part of a name ever leaves this module.
"""

import csv
import filecmp
import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path, PurePosixPath
from typing import Any

from taskgeom.errors import InputError
from taskgeom.io.namesakes import find_by_name
from taskgeom.resources import RESOURCES, read_yaml

MAX_MEGABYTES = 20  # a real record takes 0.1

SERIES = "subj_masked_EPI"
PREFIX = "subj_EPI_Lee2014"  # of each file of series
MARKS = PurePosixPath("fmri_supp/sess_mark_Lee2014.mat")


@dataclass(frozen=True)
class RecordFile:
    """One participant's scanning record."""

    subject: str
    sha256: str
    published: bool  # one of the authors' files, byte for byte
    in_cohort: bool  # false for the authors' two files that are not part of their study
    path: Path = field(repr=False)


def published_records(name: str = "records") -> list[dict[str, str]]:
    """Return the rows of resources/NAME.tsv: one for each of the authors' files."""
    with open(RESOURCES / f"{name}.tsv", newline="") as table:
        return list(csv.DictReader(table, delimiter="\t"))


def is_table(source: Path) -> bool:
    """Tell a table of trials from a folder of records, or from one record given by mistake."""
    if source.suffix.lower() == ".mat" and not source.is_dir():
        raise InputError(f"The source is one .mat file. Give its folder, {source.parent}.")
    return source.is_file() or source.suffix.lower() in (".csv", ".tsv")


def find_records(folder: Path) -> list[RecordFile]:
    """List the scanning records in a folder, by subject. Pretraining records are passed over.

    The authors' folder also holds model fits and trial runs. These are passed over once all of its
    records are found. Until then, any of them might be a damaged record.
    """
    known = {row["sha256"]: row for row in published_records()}
    records: dict[str, RecordFile] = {}
    strays = []
    for path in _mat_files(folder):
        named = re.search(r"sub-(\d+)", path.name, re.IGNORECASE)
        subject = f"{int(named[1]):02d}" if named else None
        label = f"the file of sub-{subject}" if subject else "a .mat file"
        sha256 = _checksum(path, f"{folder}: {label}")
        if subject and not sha256:
            raise InputError(
                f"{folder}: {label} is over the limit of {MAX_MEGABYTES} MB. Move it away."
            )
        if row := known.get(sha256):
            if row["kind"] == "pre":
                continue
            record = RecordFile(
                row["subject"], sha256, published=True, in_cohort=row["cohort"] == "yes", path=path
            )
        elif subject:
            record = RecordFile(subject, sha256, published=False, in_cohort=True, path=path)
        else:
            strays.append(path)
            continue
        if records.setdefault(record.subject, record).sha256 != sha256:
            raise InputError(
                f"{folder}: two different files are records of sub-{record.subject}. Keep one."
            )
    found = {record.sha256 for record in records.values()}
    if strays and any(row["kind"] == "fmri" and key not in found for key, row in known.items()):
        raise InputError(
            f"{folder}: the .mat file of {strays[0].stat().st_size} bytes is not one of the "
            "authors' records, and has no sub-NN in its name. Rename it like "
            "sub-07_fmri_info.mat, or move it away."
        )
    if not records:
        below = [f", such as {path.parent}" for path in folder.glob("*/sub-*.mat")]
        raise InputError(
            f"{folder} holds no scanning records. Give the folder that holds files "
            f"like sub-07_fmri_info.mat{min(below, default='')}."
        )
    return sorted(records.values(), key=lambda record: int(record.subject))


def record_checksums(folder: Path) -> dict[str, str]:
    """Return the SHA-256 of each subject's record."""
    return {record.subject: record.sha256 for record in find_records(folder)}


def _mat_files(folder: Path) -> list[Path]:
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        raise InputError(
            f"{folder} cannot be read as a folder: {error.strerror}. "
            "Give a readable folder of .mat records."
        ) from None
    # macOS leaves a hidden ._ twin of each file on shared disks and in archives.
    return [
        path
        for path in paths
        if path.suffix.lower() == ".mat"
        and not path.name.startswith(".")
        and "pre_info" not in path.name.lower()
    ]


def _checksum(path: Path, label: str) -> str:
    """A file over the limit is not read, and has an empty checksum."""
    try:
        if path.stat().st_size > MAX_MEGABYTES * 2**20:
            return ""
        return hashlib.sha256(path.read_bytes()).hexdigest()
    except OSError as error:
        # Not chained: the original error spells out the file's name.
        raise InputError(
            f"{label} cannot be read: {error.strerror}. Check its permissions; "
            "if it is a link, fetch the file that it points to."
        ) from None


@cache
def published_bold() -> dict[str, Any]:
    """Return what resources/sources.yaml says of the BOLD."""
    source: dict[str, Any] = read_yaml(RESOURCES / "sources.yaml")["bold"]
    return source


def series_files(subject: str, rois: Iterable[str]) -> dict[str, PurePosixPath]:
    """Return a participant's file for each mask of some ROIs, by names like ``vlPFC_L``."""
    files = {}
    for roi in rois:
        atlas, sides = (published_bold()["rois"][roi][key] for key in ("atlas", "sides"))
        for side, name in sides.items():
            file = f"{PREFIX}_{name}_{int(subject)}.mat"
            files[f"{roi}_{side}"] = PurePosixPath(SERIES, "Lee2014", atlas, "wra", name, file)
    return files


def find_root(path: Path) -> Path:
    """Return a folder that holds the series and the marks, at any depth.

    ``path`` is that folder, or the series' folder in it.
    """
    for root in (path, path / "data"):  # the authors' scripts unpack into data
        if (root / SERIES).is_dir() and (root / MARKS).is_file():
            return root
    root = path.absolute().parent if path.name == SERIES else path
    if not ((root / SERIES).is_dir() or any(root.rglob(f"{PREFIX}_*.mat"))):
        zipped = path.suffix.lower() == ".zip"
        fix = "Unzip it first." if zipped else "docs/reference/files.md shows the layout."
        raise InputError(
            f"bold: {path} has no folder {SERIES} or file {PREFIX}_*.mat, as the authors' data "
            f"does, and no sub-*, as BIDS does. {fix}"
        )
    if not find_file(root, MARKS).is_file():
        raise InputError(
            f"bold: {MARKS.name} is missing from {root} and its folders. Unzip "
            f"{published_bold()['support']} there."
        )
    return root


def find_file(root: Path, file: PurePosixPath) -> Path:
    """Return one of the authors' files: at its place in their layout, or else by its name.

    ``file`` is MARKS or one of `series_files`. If it is nowhere below ``root``, that place is
    returned, where nothing exists.
    """
    if (root / file).is_file():
        return root / file
    found = find_by_name(
        file,
        [(path, path) for path in sorted(root.rglob(file.name)) if path.is_file()],
        source=f"bold: {root}",
        fix=f"Keep one, or move the right one to {root / file}.",
        same=partial(filecmp.cmp, shallow=False),
    )
    return found or root / file
