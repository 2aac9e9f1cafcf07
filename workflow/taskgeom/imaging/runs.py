"""One participant's runs: which image, events, sidecars and confounds go together."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from bids.layout import parse_file_entities
from bids.layout.models import Config, Entity

from taskgeom.errors import InputError, listing
from taskgeom.imaging.bids import (
    FMRIPREP,
    LABEL,
    SURFACES,
    VOLUMES,
    functional_files,
    natural_order,
    same_label,
)

log = logging.getLogger(__name__)

# pybids' names for the entities, and those in a file's name.
ACQUISITION = {
    "session": "ses",
    "acquisition": "acq",
    "ceagent": "ce",
    "direction": "dir",
    "run": "run",
}
VERSION = {
    "space": "space",
    "cohort": "cohort",
    "res": "res",
    "den": "den",
    "desc": "desc",
    "echo": "echo",
    "reconstruction": "rec",
    "part": "part",
}
SHORT = {"subject": "sub", "task": "task", "hemi": "hemi", **ACQUISITION, **VERSION}


@dataclass(frozen=True)
class File:
    path: Path
    entities: dict[str, str]  # by their short names, as in {"run": "01"}
    kind: str  # as in "bold.nii.gz"


@dataclass(frozen=True)
class Run:
    """``sidecars`` go from the most general to the most specific."""

    name: str
    session: str | None
    space: str | None
    bold: Path
    events: Path
    sidecars: list[Path]
    confounds: Path | None
    preprocessed: bool


def find_runs(
    root: Path,
    derivatives: Path | None,
    subject: str,
    select: Mapping[str, str],
    surface: bool = False,
) -> list[Run]:
    """List the runs of one task in order, each in one version. ``select`` holds entities.

    Of a pair of GIFTI files, a run has the left.
    """
    raw = _index(root, subject)
    files = raw if derivatives is None else _index(derivatives, subject)
    if derivatives is None and (root / FMRIPREP).is_dir():
        log.warning("Reading the raw images. For fMRIPrep's, give a space or the derivatives.")
    images = _choose_images(files, select, f"{derivatives or root}: sub-{subject}", surface)
    if derivatives is not None:
        _report_unprocessed(raw, images, select)
    varying = [
        key for key in ACQUISITION.values() if len({i.entities.get(key) for i in images}) > 1
    ]
    confounds = [_plain(file) for file in files if file.entities.get("desc") == "confounds"]
    runs = []
    for image in images:
        events = (
            _applying(raw, image, "events.tsv")
            or _applying(files, image, "events.tsv")
            or _of_any_echo(raw, image)
        )
        if not events:
            raise InputError(
                f"{root} has no events.tsv for {image.path.name}. Add it, or give the raw dataset "
                "with this folder as its derivatives."
            )
        # An image that was resampled in time would say so in its own sidecar, which comes last.
        sidecars = _applying(raw, image, "bold.json") if derivatives is not None else []
        tables = [
            path
            for kind in ("regressors.tsv", "timeseries.tsv")  # fMRIPrep's name until and from 20.2
            for path in _applying(confounds, image, kind)
        ]
        runs.append(
            Run(
                name=_name(image, varying),
                session=image.entities.get("ses"),
                space=image.entities.get("space"),
                bold=image.path,
                events=events[-1],
                sidecars=sidecars + _applying(files, image, "bold.json"),
                confounds=tables[-1] if tables else None,
                preprocessed=derivatives is not None,
            )
        )
    return runs


@cache
def _patterns() -> list[Any]:
    known = {**Config.load("bids").entities, **Config.load("derivatives").entities}
    for name in ("cohort", "den"):  # which pybids lacks
        known.setdefault(name, Entity(name, f"_{name}-({LABEL})"))
    return [known[name] for name in (*SHORT, "suffix", "extension")]


def _index(root: Path, subject: str) -> list[File]:
    files = []
    for path in functional_files(root, subject):
        # By name alone, or a folder such as run-2 above the dataset would count too.
        found = parse_file_entities(f"/{path.name}", entities=_patterns())
        entities = {SHORT[key]: str(value) for key, value in found.items() if key in SHORT}
        files.append(File(path, entities, path.name.rpartition("_")[2]))
    return files


def _choose_images(
    files: Sequence[File], select: Mapping[str, str], whose: str, surface: bool
) -> list[File]:
    images = [
        f for f in files if f.kind in (SURFACES if surface else VOLUMES) and "sub" in f.entities
    ]
    if surface and not images:
        raise InputError(
            f"The ROI is on a surface, and {whose} has no func/*_bold.dtseries.nii or "
            ".func.gii. Give fMRIPrep's space, such as fsLR."
        )
    if not images:
        fix = (
            "Give a surface atlas."
            if any(f.kind in SURFACES for f in files)
            else "Check the folder."
        )
        raise InputError(f"{whose} has no func/*_bold.nii or .nii.gz. {fix}")
    for key, value in select.items():
        if key not in SHORT.values():
            raise InputError(
                f"{key} is not a BIDS entity. Select by {listing(SHORT.values(), 20)}."
            )
        offered = sorted({image.entities.get(key, "none") for image in images})
        for label in value.split(","):
            if not any(_has(image, key, label) for image in images):
                raise InputError(
                    f"{whose} has no BOLD with {key}-{label}. It has {listing(offered)}."
                )
        images = [image for image in images if _has(image, key, value)]
    if any(_has(image, "hemi", "L") for image in images):
        images = [image for image in images if not _has(image, "hemi", "R")]
    if "part" not in select and any(_has(image, "part", "mag") for image in images):
        images = [image for image in images if not _has(image, "part", "phase,real,imag")]
    for keys, what in ((["task"], "tasks"), (list(VERSION.values()), "versions of its BOLD")):
        if len(names := sorted({_describe(image, keys) or "plain" for image in images})) > 1:
            raise InputError(
                f"{whose} has {len(names)} {what}: {listing(names, 20)}. Choose one with task, "
                "space, or select, as in --select desc=preproc or res=none."
            )
    runs = defaultdict(list)
    for image in images:
        runs[_acquisition(image)].append(image)
    for twins in runs.values():
        if {twin.kind for twin in twins} == {*SURFACES}:  # CIFTI holds all that GIFTI does
            twins[:] = [twin for twin in twins if twin.kind == SURFACES[0]]
        if len(twins) > 1:
            raise InputError(
                f"{whose} has one run twice: {listing(t.path.name for t in twins)}. Keep one."
            )
    return [runs[key][0] for key in sorted(runs)]


def _report_unprocessed(raw: Sequence[File], images: list[File], select: Mapping[str, str]) -> None:
    wanted = {"task": images[0].entities.get("task", "none")}
    wanted |= {key: value for key, value in select.items() if key in ACQUISITION.values()}
    done = {_acquisition(image) for image in images}
    for file in raw:
        asked = all(_has(file, key, labels) for key, labels in wanted.items())
        if asked and file.kind.startswith("bold.nii") and _acquisition(file) not in done:
            log.warning("%s has no derivative in this version, and is left out.", file.path.name)


def _has(file: File, key: str, labels: str) -> bool:
    return any(same_label(file.entities.get(key, "none"), label) for label in labels.split(","))


def _acquisition(file: File) -> tuple[tuple[int, str], ...]:
    """Order by session, and then by run."""
    labels = [file.entities.get(key, "") for key in ("ses", "run", "acq", "ce", "dir")]
    return tuple(natural_order(label.lstrip("0") or label[:1]) for label in labels)


def _applying(files: Sequence[File], image: File, kind: str) -> list[Path]:
    """By BIDS's inheritance, a file applies if the image has all of its entities."""
    found = [
        file
        for file in files
        if file.kind == kind
        and all(same_label(image.entities.get(k, ""), v) for k, v in file.entities.items())
    ]
    ranked = sorted(((len(f.path.parts), len(f.entities)), f.path) for f in found)
    for (rank, first), (next_rank, second) in pairwise(ranked):
        if rank == next_rank:
            raise InputError(f"{first} and {second.name} both fit {image.path.name}. Keep one.")
    return [path for _, path in ranked]


def _of_any_echo(files: Sequence[File], image: File) -> list[Path]:
    """An image that combines its echoes takes their events, which are the same for all."""
    echoes = sorted({file.entities["echo"] for file in files if "echo" in file.entities})
    for echo in echoes:
        single = replace(image, entities=image.entities | {"echo": echo})
        if events := _applying(files, single, "events.tsv"):
            return events
    return []


def _plain(file: File) -> File:
    return File(file.path, {k: v for k, v in file.entities.items() if k != "desc"}, file.kind)


def _describe(file: File, keys: Sequence[str]) -> str:
    return "_".join(f"{key}-{file.entities[key]}" for key in keys if key in file.entities)


def _name(image: File, varying: list[str]) -> str:
    """A run's number, or where that does not tell the runs apart, all that does."""
    if set(varying) <= {"run"} and image.entities.get("run", "1").isdecimal():
        return str(int(image.entities.get("run", "1")))
    return _describe(image, varying) or "plain"
