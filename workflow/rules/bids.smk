# A user's BIDS dataset: patterns, their geometry, and the group's tests.

from taskgeom.pipeline.sources import GEOMETRY_KEYS, PATTERN_KEYS
from taskgeom.pipeline.sources import group_rois, group_subjects, input_files
from taskgeom.pipeline.sources import map_rois, participants_table
from taskgeom.imaging.rois import files_of

BIDS, DATASET = config["bids"], Path(config["bold"])
SUBJECTS = group_subjects(DATASET, BIDS)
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
        conditions=None,
    script:
        "../scripts/bids/geometry.py"


use rule bids_geometry as bids_conditions with:
    output:
        OWN / "conditions.tsv",
    log:
        LOGS / "bids_conditions/sub-{participant}.log",
    params:
        seed=config["seed"],
        design=lambda _: {key: BIDS[key] for key in GEOMETRY_KEYS if key in BIDS}
        | {"permutations": 0, "both_nulls": False},
        conditions=lambda _: BIDS["conditions"],


rule bids_group:
    """Test each measure against chance across participants."""
    input:
        expand(rules.bids_geometry.output, participant=SUBJECTS),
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


rule bids_contrasts:
    """Test the ROIs against each other, and so any conditions and groups of participants."""
    input:
        participants=rules.bids_group.output.participants,
        conditions=expand(
            rules.bids_conditions.output, participant=SUBJECTS if "conditions" in BIDS else []
        ),
        groups=participants_table(config) if "between" in BIDS else [],
    output:
        TABLES / "bids_contrasts.tsv",
    log:
        LOGS / "bids_contrasts.log",
    group:
        "pfc_tables"
    conda:
        "../../envs/tables.yaml"
    threads: 1
    resources:
        **needs(seconds=3 + len(BIDS["rois"] or ROIS) ** 2 / 100, megabytes=200),
    params:
        between=lambda _: BIDS.get("between"),
        contents=stamps([participants_table(config)] if "between" in BIDS else []),
    script:
        "../scripts/bids/contrasts.py"


if "maps" in BIDS:

    include: "bids_maps.smk"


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
OPTIONAL = {"scores": "bids_behaviour", "maps": "bids_maps"}
REPORT_FIGURES = {"all": ["bids_geometry", *(OPTIONAL[key] for key in OPTIONAL if key in BIDS)]}
EVERYTHING = [
    *figures(REPORT_FIGURES["all"]),
    *rules.bids_contrasts.output,
    RESULTS / "report.html",
]
