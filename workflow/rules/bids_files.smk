# A user's group: its participants, and the files that their patterns depend on.

from taskgeom.pipeline.bids import GEOMETRY_KEYS, MAP_KEYS, group_rois, group_subjects
from taskgeom.pipeline.bids import input_files, map_rois, model_files, participants_table
from taskgeom.pipeline.estimates import PATTERN_KEYS, has_estimates, path_of

BIDS, DATASET = config["bids"], Path(config["bold"])
SUBJECTS = group_subjects(DATASET, BIDS)
PARTICIPANT = RESULTS / "bids/sub-{participant,[A-Za-z0-9+]+}"
HAS_MODELS = "rsa" in BIDS.get("measures", ["rsa"] if BIDS.get("models") else [])


def bids_inputs(wildcards, rois_of=group_rois):
    rois = rois_of(config, wildcards.participant).values()
    files = input_files(DATASET, wildcards.participant, BIDS)
    files += [path for roi in rois for path in files_of(roi)]
    return [file for file in files if file.exists()]  # the job explains a link that dangles


def estimates_of(wildcards):
    """Where a participant's estimates are, if they exist already."""
    if not has_estimates(BIDS):
        return {}
    paths = {key: path_of(BIDS, key, wildcards.participant) for key in ("patterns", "labels")}
    return paths | {"wanted": [*BIDS["factors"], BIDS["group"]]}


def image_megabytes(wildcards):
    """The size of a BIDS participant's files on disk."""
    return sum(file.stat().st_size for file in bids_inputs(wildcards)) / 1e6
