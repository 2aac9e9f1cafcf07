"""A user's BIDS dataset: patterns, their geometry, and the group's tests."""

from taskgeom.bids.settings import GEOMETRY_KEYS, PATTERN_KEYS, group_rois, group_subjects, input_files
from taskgeom.fmri.rois import images_of

BIDS, DATASET = config["bids"], Path(config["bold"])
OWN = RESULTS / "bids/sub-{participant,[A-Za-z0-9]+}"


def bids_inputs(wildcards):
    rois = group_rois(config, wildcards.participant).values()
    files = input_files(DATASET, wildcards.participant, BIDS)
    files += [path for roi in rois for path in images_of(roi).values()]
    return [file for file in files if file.exists()]  # the job explains a link that dangles


rule bids_patterns:
    """Estimate a participant's event patterns in every ROI."""
    input:
        bids_inputs,
    output:
        patterns=OWN / "patterns.npz",
        labels=OWN / "labels.tsv",
    params:
        root=str(DATASET),
        rois=lambda wildcards: list(group_rois(config, wildcards.participant).items()),
        request=lambda _: {key: BIDS[key] for key in PATTERN_KEYS if key in BIDS},
    log:
        LOGS / "bids_patterns/sub-{participant}.log",
    conda:
        "../../envs/bids.yaml"
    script:
        "../scripts/bids/patterns.py"


rule bids_geometry:
    """Measure a participant's geometry in every ROI."""
    input:
        patterns=rules.bids_patterns.output.patterns,
        labels=rules.bids_patterns.output.labels,
    output:
        OWN / "geometry.tsv",
    params:
        seed=config["seed"],
        design=lambda _: {key: BIDS[key] for key in GEOMETRY_KEYS if key in BIDS},
    priority: 1  # a misspelt factor should stop a run early
    log:
        LOGS / "bids_geometry/sub-{participant}.log",
    conda:
        "../../envs/geometry.yaml"
    script:
        "../scripts/bids/geometry.py"


rule bids_group:
    """Test each measure against chance across participants."""
    input:
        expand(rules.bids_geometry.output, participant=group_subjects(DATASET, BIDS)),
    output:
        participants=TABLES / "bids_geometry_participants.tsv",
        summary=TABLES / "bids_geometry.tsv",
    log:
        LOGS / "bids_group.log",
    conda:
        "../../envs/geometry.yaml"
    script:
        "../scripts/bids/group.py"


if "scores" in BIDS:

    rule bids_correlate:
        """Correlate each measure with the participants' scores."""
        input:
            participants=rules.bids_group.output.participants,
            scores=BIDS["scores"],
        output:
            TABLES / "bids_behaviour.tsv",
        log:
            LOGS / "bids_correlate.log",
        conda:
            "../../envs/geometry.yaml"
        script:
            "../scripts/bids/correlate.py"


# With a BIDS dataset, the two studies are not part of the workflow.
EVERYTHING = figures(["bids_geometry", *(["bids_behaviour"] if "scores" in BIDS else [])])
