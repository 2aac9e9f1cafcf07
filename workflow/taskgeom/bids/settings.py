"""What the config's bids section asks for. Light enough for the Snakefile."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from taskgeom.bids.dataset import find_derivatives, find_subject, functional_files, list_subjects
from taskgeom.errors import InputError
from taskgeom.fmri.rois import IMAGE_KEYS, Roi, resolve_rois

PATTERN_KEYS = ("task", "space", "derivatives", "select", "method", "lag", "confounds")
GEOMETRY_KEYS = (
    *("factors", "group", "where", "blocks", "rounds", "permutations", "standardise"),
    *("both_nulls", "surrogates", "audit"),
)
INPUTS = (
    "_bold.nii",
    "_bold.nii.gz",
    "_bold.json",
    "_events.tsv",
    "_timeseries.tsv",
    "_regressors.tsv",
)


def group_rois(config: Mapping[str, Any], subject: str) -> dict[str, Roi]:
    """Return a participant's ROIs: those of the bids section, each whole, or else the paper's."""
    rois: dict[str, Roi] = {}
    for name, roi in config["bids"]["rois"].items():
        whole = {"bilateral": True} if roi.keys() & {"mask", "atlas"} else {}
        own = {key: roi[key].replace("{subject}", subject) for key in IMAGE_KEYS if key in roi}
        rois[name] = whole | roi | own
    return rois or resolve_rois(config["fmri"])


def group_subjects(root: Path, bids: Mapping[str, Any]) -> list[str]:
    """Return the participants asked for, or all who have the task."""
    if "subjects" in bids:
        return list(dict.fromkeys(find_subject(root, label) for label in bids["subjects"]))
    subjects = [
        s
        for s in list_subjects(root)
        if any("_bold.nii" in f.name for f in input_files(root, s, bids))
    ]
    if not subjects:
        task = f" of the task {bids['task']}" if "task" in bids else ""
        raise InputError(f"{root} has no BOLD{task}. Check bold and bids.task.")
    return subjects


def input_files(root: Path, subject: str, bids: Mapping[str, Any]) -> list[Path]:
    """List the files that a participant's patterns may depend on."""
    derivatives = find_derivatives(root, bids.get("derivatives"), bids.get("space"))
    files = [f for top in filter(None, [root, derivatives]) for f in functional_files(top, subject)]
    task = f"task-{bids['task'].removeprefix('task-')}_" if "task" in bids else ""
    return [
        f
        for f in files
        if f"_{f.name}".endswith(INPUTS) and (task in f.name or "task-" not in f.name)
    ]
