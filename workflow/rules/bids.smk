# A user's BIDS dataset: patterns, their geometry, and the group's tests.

from taskgeom.pipeline.sources import GEOMETRY_KEYS, PATTERN_KEYS
from taskgeom.pipeline.sources import group_rois, group_subjects, input_files
from taskgeom.imaging.rois import files_of

BIDS, DATASET = config["bids"], Path(config["bold"])
OWN = RESULTS / "bids/sub-{participant,[A-Za-z0-9+]+}"


rule bids_patterns:
    """Estimate a participant's event patterns in every ROI."""
    input:
        bids_inputs,
    output:
        patterns=OWN / "patterns.npz",
        labels=OWN / "labels.tsv",
    log:
        LOGS / "bids_patterns/sub-{participant}.log",
    group:
        "scans"
    conda:
        "../../envs/bids.yaml"
    threads: 1
    resources:
        **needs(
            seconds=lambda wildcards: 20 + image_megabytes(wildcards) / 10,
            megabytes=lambda wildcards: 600 + image_megabytes(wildcards) / 4,
        ),
    params:
        root=str(DATASET),
        contents=lambda wildcards: stamps(bids_inputs(wildcards)),
        rois=lambda wildcards: list(group_rois(config, wildcards.participant).items()),
        request=lambda _: {key: BIDS[key] for key in PATTERN_KEYS if key in BIDS},
    script:
        "../scripts/bids/patterns.py"


rule bids_geometry:
    """Measure a participant's geometry in every ROI."""
    input:
        patterns=rules.bids_patterns.output.patterns,
        labels=rules.bids_patterns.output.labels,
    output:
        OWN / "geometry.tsv",
    log:
        LOGS / "bids_geometry/sub-{participant}.log",
    priority: 1  # a misspelt factor should stop a run early
    group:
        "scans"
    conda:
        "../../envs/geometry.yaml"
    threads: 1
    resources:
        **needs(
            seconds=len(BIDS["rois"] or ROIS) * (15 + 0.5 * BIDS.get("permutations", 0)),
            megabytes=500,
        ),
    params:
        seed=config["seed"],
        design=lambda _: {key: BIDS[key] for key in GEOMETRY_KEYS if key in BIDS},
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
    group:
        "pfc_tables"
    conda:
        "../../envs/tables.yaml"
    threads: 1
    resources:
        **needs(seconds=3, megabytes=150),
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
        group:
            "pfc_tables"
        conda:
            "../../envs/tables.yaml"
        threads: 1
        resources:
            **needs(seconds=3, megabytes=150),
        params:
            contents=stamps([BIDS["scores"]]),
        script:
            "../scripts/bids/correlate.py"


# With a BIDS dataset, the two studies are not part of the workflow.
REPORT_FIGURES = {"all": ["bids_geometry", *(["bids_behaviour"] if "scores" in BIDS else [])]}
EVERYTHING = [*figures(REPORT_FIGURES["all"]), RESULTS / "report.html"]
