"""The participants, ROIs and files that the config's section ``bids`` asks for."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from taskgeom.errors import InputError
from taskgeom.imaging.bids import (
    NATIVE_SPACES,
    SURFACES,
    VOLUMES,
    find_derivatives,
    find_subject,
    functional_files,
    subject_labels,
)
from taskgeom.imaging.rois import IMAGE_KEYS, Roi, is_surface, resolve_rois
from taskgeom.io.files import require_file
from taskgeom.io.image_files import are_images
from taskgeom.pipeline.estimates import (
    check_estimates,
    estimate_files,
    has_estimates,
    subjects_with_estimates,
)
from taskgeom.pipeline.rois import check_definitions

GEOMETRY_KEYS = (
    *("factors", "group", "where", "blocks", "rounds", "permutations", "standardise"),
    *("both_nulls", "surrogates", "audit", "measures", "C"),
    *("derived", "test_where", "continuous", "models"),
)
MAP_KEYS = (
    *("factors", "group", "where", "standardise", "C"),
    *("derived", "test_where", "continuous", "models"),
)
INPUTS = (
    *(f"_{kind}" for kind in (*VOLUMES, *SURFACES)),
    "_bold.json",
    "_events.tsv",
    "_timeseries.tsv",
    "_regressors.tsv",
)


def check_bids(config: dict[str, Any]) -> None:
    """Refuse a section that does not fit its dataset."""
    bids = config["bids"]
    if not (bids["factors"] or bids.get("continuous")):
        raise InputError(
            "For a group of your own, bids.factors must name columns of its events or labels. "
            "docs/guide/fmri.md has an example."
        )
    if has_estimates(bids):
        check_estimates(bids)
    subjects = group_subjects(Path(config["bold"]), bids)
    for file in model_files(bids):
        require_file(file)
    if "scores" in bids:
        bids["scores"] = str(Path(bids["scores"]).expanduser())
    if bids.keys() & {"scores", "between"}:
        _check_participants(config, subjects)
    for subject in subjects:
        check_definitions(group_rois(config, subject))
        check_definitions(map_rois(config, subject))
    if "maps" in bids:
        _check_maps(bids)
    for key, section in (("bids", bids), ("bids.maps", bids.get("maps", {}))):
        if "measures" in section:
            _check_measures(f"{key}.measures", section["measures"], bids)


def _check_participants(config: Mapping[str, Any], subjects: list[str]) -> None:
    """Read now what only the last jobs need."""
    from taskgeom.analysis.group import read_groups, read_scores  # which takes a second
    from taskgeom.logs import overheard

    with overheard():  # those jobs will say it
        if "scores" in config["bids"]:
            read_scores(participants_table(config), subjects)
        if "between" in config["bids"]:
            read_groups(participants_table(config), config["bids"]["between"], subjects)


def _check_measures(key: str, names: list[str], bids: Mapping[str, Any]) -> None:
    from taskgeom.analysis.arguments import Given, measures_of  # it takes half a second

    further = (bool(bids.get(name)) for name in ("continuous", "models", "test_where"))
    try:
        measures_of(names, Given(len(bids["factors"]), *further))
    except InputError as error:
        raise InputError(f"{key}: {error}") from None


def _check_maps(bids: Mapping[str, Any]) -> None:
    if len(bids["maps"].keys() & {"radius", "parcels"}) != 1:
        raise InputError("bids.maps needs either a radius or parcels. Give one of the two.")
    if "parcels" in bids["maps"]:
        from taskgeom.imaging.atlases import label_names, whole_labels
        from taskgeom.imaging.images import read_mask

        parcels = Path(bids["maps"]["parcels"]).expanduser()
        whole_labels(read_mask(parcels)[0], parcels)
        label_names(parcels)
    if is_surface(Path(bids["maps"]["mask"])):
        raise InputError("bids.maps takes volumes. For a surface's parcels, run taskgeom maps.")
    if (space := bids.get("space", bids.get("select", {}).get("space"))) in NATIVE_SPACES:
        raise InputError(
            f"bids.maps needs all participants in one space, and {space} is each one's own. Set "
            "bids.space to a template, such as MNI152NLin2009cAsym."
        )


def model_files(bids: Mapping[str, Any]) -> list[Path]:
    """List the models that are files, and not the design's own."""
    return [Path(model).expanduser() for model in bids.get("models", []) if Path(model).suffix]


def participants_table(config: Mapping[str, Any]) -> Path:
    """Return the table in which ``bids.between`` is a column."""
    if has_estimates(config["bids"]) and "scores" not in config["bids"]:
        raise InputError("bids.between names a column of bids.scores. Give that table.")
    return Path(config["bids"].get("scores", Path(config["bold"], "participants.tsv")))


def map_rois(config: Mapping[str, Any], subject: str) -> dict[str, Roi]:
    """Return what a participant's maps cover, as one ROI. Without maps, there is none."""
    if not (maps := config["bids"].get("maps")):
        return {}
    graded = {"threshold": maps["threshold"]} if "threshold" in maps else {}
    return {
        "maps": {"mask": maps["mask"].replace("{subject}", subject), "bilateral": True, **graded}
    }


def group_rois(config: Mapping[str, Any], subject: str) -> dict[str, Roi]:
    """Return a participant's ROIs: those of the bids section, each whole, or else the paper's."""
    rois: dict[str, Roi] = {}
    if has_estimates(config["bids"]) and not are_images(config["bids"]["patterns"]):
        return rois  # the matrices are the ROIs
    for name, roi in config["bids"]["rois"].items():
        whole = {"bilateral": True} if roi.keys() & {"mask", "atlas"} else {}
        images = {key: roi[key].replace("{subject}", subject) for key in IMAGE_KEYS if key in roi}
        rois[name] = whole | roi | images
    return rois or resolve_rois(config["fmri"])


def group_subjects(root: Path, bids: Mapping[str, Any]) -> list[str]:
    """Return the participants asked for, or all who have the task and are not `unprocessed`."""
    if has_estimates(bids):
        return subjects_with_estimates(bids)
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
        for subject, files in images.items()
        if files and not any(file.is_relative_to(derivatives) for file in files)
    ]


def _images(root: Path, subject: str, bids: Mapping[str, Any]) -> list[Path]:
    return [
        file for file in input_files(root, subject, bids) if file.name.endswith(VOLUMES + SURFACES)
    ]


def input_files(root: Path, subject: str, bids: Mapping[str, Any]) -> list[Path]:
    """List the files that a participant's patterns may depend on."""
    if has_estimates(bids):
        return estimate_files(bids, subject)
    derivatives = find_derivatives(root, bids.get("derivatives"), bids.get("space"))
    files = [f for top in filter(None, [root, derivatives]) for f in functional_files(top, subject)]
    task = f"task-{bids['task'].removeprefix('task-')}_" if "task" in bids else ""
    return [
        f
        for f in files
        if f"_{f.name}".endswith(INPUTS) and (task in f.name or "task-" not in f.name)
    ]
