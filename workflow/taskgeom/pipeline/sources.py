"""The data sources and ROIs that a config asks for, checked before any job starts."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from taskgeom.errors import InputError, nearest
from taskgeom.imaging.bids import (
    NATIVE_SPACES,
    SURFACES,
    VOLUMES,
    find_derivatives,
    find_subject,
    functional_files,
    is_bids,
    subject_labels,
)
from taskgeom.imaging.rois import IMAGE_KEYS, Roi, default_rois, images_of, is_surface, resolve_rois
from taskgeom.io.files import require_file
from taskgeom.pfc.sources import (
    find_records,
    find_root,
    is_table,
    published_bold,
    published_records,
)

WORDS = ("simulated", "published")
# Each way to define an ROI, and the keys that go with it.
FORMS = {
    "atlas": {"regions", "bilateral"},
    "mask": {"labels", "threshold", "bilateral"},
    "left": {"right", "labels", "threshold"},
    "right": {"labels", "threshold"},
}

PATTERN_KEYS = (
    *("task", "space", "derivatives", "select"),
    *("method", "lag", "confounds", "baseline", "start_time"),
)
GEOMETRY_KEYS = (
    *("factors", "group", "where", "blocks", "rounds", "permutations", "standardise"),
    *("both_nulls", "surrogates", "audit", "measures"),
)
INPUTS = (
    *(f"_{kind}" for kind in (*VOLUMES, *SURFACES)),
    "_bold.json",
    "_events.tsv",
    "_timeseries.tsv",
    "_regressors.tsv",
)


def check_sources(config: dict[str, Any]) -> None:
    """Refuse sources that are not there or do not go together, and expand ``~`` in their paths."""
    config["downloads"] = str(Path(config["downloads"]).expanduser())
    for key, check in (("behaviour", _subjects_in), ("bold", _check_bold)):
        if (source := config[key]) not in WORDS:
            path = Path(source).expanduser()
            if not path.exists():
                close = get_close_matches(source.lower(), WORDS)
                fix = f"The nearest valid word is {close[0]}." if close else "Check the path."
                raise InputError(f"{key}: {source} does not exist. {fix}")
            check(path)
            config[key] = str(path)
    if uses_bids(config):
        _check_bids(config)
    elif config["bold"] != "simulated":
        if config["behaviour"] == "simulated":
            raise InputError(
                f"bold: {config['bold']} needs the same participants' choices, not simulated "
                "ones. Add behaviour=published, or the folder of their records."
            )
        for name in resolve_rois(config["fmri"]):
            if name not in published_bold()["rois"]:
                raise InputError(
                    f"The ROI {name} is not among the authors' files, which hold only their own "
                    "ROIs. List it in fmri.omit_rois."
                )


def uses_bids(config: Mapping[str, Any]) -> bool:
    """Say whether the BOLD is a user's BIDS dataset, and not study 2's."""
    return config["bold"] not in WORDS and is_bids(Path(config["bold"]))


def list_subjects(config: Mapping[str, Any]) -> list[str]:
    """List study 2's participants, before the exclusion rules."""
    if config["behaviour"] == "simulated":
        return [f"{n + 1:02d}" for n in range(config["twostage"]["simulated_participants"])]
    if config["behaviour"] == "published":
        rows = published_records()
        return sorted(r["subject"] for r in rows if r["kind"] == "fmri" and r["cohort"] == "yes")
    return _subjects_in(Path(config["behaviour"]))


def _subjects_in(source: Path) -> list[str]:
    if is_table(source):
        from taskgeom.pfc.behaviour.records import split_table

        return list(split_table(source))
    return [record.subject for record in find_records(source) if record.in_cohort]


def _check_bold(path: Path) -> object:
    return is_bids(path) or find_root(path)


def _check_bids(config: dict[str, Any]) -> None:
    root, bids = Path(config["bold"]), config["bids"]
    if not bids["factors"]:
        raise InputError(
            f"bold: {root} is a BIDS dataset, so bids.factors must name columns of its events. "
            "docs/own-data.md has an example."
        )
    if "scores" in bids:
        bids["scores"] = str(Path(bids["scores"]).expanduser())
        require_file(Path(bids["scores"]))
    if "between" in bids:
        require_file(participants_table(config))
    for subject in group_subjects(root, bids):
        _check_definitions(group_rois(config, subject))
        _check_definitions(map_rois(config, subject))
    if "maps" in bids:
        _check_maps(bids)


def _check_maps(bids: Mapping[str, Any]) -> None:
    if len(bids["maps"].keys() & {"radius", "parcels"}) != 1:
        raise InputError("bids.maps needs either a radius or parcels. Give one of the two.")
    if "parcels" in bids["maps"]:
        require_file(Path(bids["maps"]["parcels"]).expanduser())
    if is_surface(Path(bids["maps"]["mask"])):
        raise InputError("bids.maps takes volumes. For a surface's parcels, run taskgeom maps.")
    if (space := bids.get("space", bids.get("select", {}).get("space"))) in NATIVE_SPACES:
        raise InputError(
            f"bids.maps needs all participants in one space, and {space} is each one's own. Set "
            "bids.space to a template, such as MNI152NLin2009cAsym."
        )


def participants_table(config: Mapping[str, Any]) -> Path:
    """Return the table in which ``bids.between`` is a column."""
    return Path(config["bids"].get("scores", Path(config["bold"], "participants.tsv")))


def map_rois(config: Mapping[str, Any], subject: str) -> dict[str, Roi]:
    """Return what a participant's maps cover, as one ROI. Without maps, there is none."""
    if not (maps := config["bids"].get("maps")):
        return {}
    graded = {"threshold": maps["threshold"]} if "threshold" in maps else {}
    return {
        "maps": {"mask": maps["mask"].replace("{subject}", subject), "bilateral": True, **graded}
    }


def check_rois(fmri: Mapping[str, Any]) -> None:
    """Refuse an ROI that is half defined or unknown. The schema has checked the single values."""
    known = default_rois() | fmri["rois"]
    _require_known("fmri.omit_rois", fmri["omit_rois"], known)
    _require_known("fmri.simulation.geometry", fmri["simulation"]["geometry"], known)
    if not (rois := resolve_rois(fmri)):
        raise InputError("fmri.omit_rois leaves no ROI. Keep one.")
    _check_definitions(rois)


def _check_definitions(rois: Mapping[str, Roi]) -> None:
    for name, roi in rois.items():
        _check_form(name, roi)
        for path in images_of(roi).values():
            if not (path.is_file() or path.is_symlink()):
                raise InputError(f"The ROI {name}: {path} is no file. Check the path.")


def _require_known(key: str, names: Iterable[str], known: Mapping[str, Roi]) -> None:
    for name in names:
        if name not in known:
            raise InputError(f"{key}: {name} is not an ROI. The nearest is {nearest(name, known)}.")


def _check_form(name: str, roi: Roi) -> None:
    form = next((key for key in FORMS if key in roi), None)
    if form is None or (form == "atlas" and "regions" not in roi):
        raise InputError(f"The ROI {name} needs atlas and regions, or mask, or left and right.")
    if strays := sorted(roi.keys() - {form, "in_front_of", "note"} - FORMS[form]):
        raise InputError(f"The ROI {name} has {form}, and {strays[0]} does not go with that.")
    if {"labels", "threshold"} <= roi.keys():
        raise InputError(f"The ROI {name} has labels and a threshold. Keep one.")


def group_rois(config: Mapping[str, Any], subject: str) -> dict[str, Roi]:
    """Return a participant's ROIs: those of the bids section, each whole, or else the paper's."""
    rois: dict[str, Roi] = {}
    for name, roi in config["bids"]["rois"].items():
        whole = {"bilateral": True} if roi.keys() & {"mask", "atlas"} else {}
        own = {key: roi[key].replace("{subject}", subject) for key in IMAGE_KEYS if key in roi}
        rois[name] = whole | roi | own
    return rois or resolve_rois(config["fmri"])


def group_subjects(root: Path, bids: Mapping[str, Any]) -> list[str]:
    """Return the participants asked for, or all who have the task and are not `unprocessed`."""
    if "subjects" in bids:
        return list(dict.fromkeys(find_subject(root, label) for label in bids["subjects"]))
    left_out = unprocessed(root, bids)
    subjects = [s for s in subject_labels(root) if _images(root, s, bids) and s not in left_out]
    if not subjects:
        task = f" of the task {bids['task']}" if "task" in bids else ""
        raise InputError(f"{root} has no BOLD{task}. Check bold and bids.task.")
    return subjects


def unprocessed(root: Path, bids: Mapping[str, Any]) -> list[str]:
    """List the participants who have the task's BOLD, and none in the derivatives asked for."""
    derivatives = find_derivatives(root, bids.get("derivatives"), bids.get("space"))
    if derivatives is None or "subjects" in bids:
        return []
    images = {subject: _images(root, subject, bids) for subject in subject_labels(root)}
    return [
        subject
        for subject, own in images.items()
        if own and not any(file.is_relative_to(derivatives) for file in own)
    ]


def _images(root: Path, subject: str, bids: Mapping[str, Any]) -> list[Path]:
    return [
        file for file in input_files(root, subject, bids) if file.name.endswith(VOLUMES + SURFACES)
    ]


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


def require_data(config: Mapping[str, Any], target: str, what: str) -> None:
    """Say how to get the data of a target that has no simulated stand-in."""
    data = config[target]["data"]
    if data != "published" and not Path(data).is_dir():
        cause = f"{target}.data is none" if data == "none" else f"{data} is no folder"
        raise InputError(
            f"The target {target} needs {what}, and {cause}. To download them, add --config "
            f"'{target}={{data: published}}'. Or put their folder in place of published."
        )
