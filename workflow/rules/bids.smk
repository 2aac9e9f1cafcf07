# A user's BIDS dataset: patterns, their geometry, and the group's tests.


rule bids_patterns:
    """Estimate a participant's event patterns in every ROI, or read those that exist."""
    input:
        bids_inputs,
    output:
        patterns=PARTICIPANT / "patterns.npz",
        labels=PARTICIPANT / "labels.tsv",
    log:
        LOGS / "bids_patterns/sub-{participant}.log",
    benchmark:
        BENCHMARKS / "bids_patterns/sub-{participant}.txt"
    group:
        "scans"
    conda:
        "../../envs/bids.yaml"
    resources:
        **needs(
            seconds=lambda wildcards: 20 + image_megabytes(wildcards) / 10,
            megabytes=lambda wildcards: 600 + image_megabytes(wildcards) / 4,
        ),
    params:
        code=code_of("bids/patterns.py"),
        root=str(DATASET),
        contents=lambda wildcards: stamps(bids_inputs(wildcards)),
        rois=lambda wildcards: list(group_rois(config, wildcards.participant).items()),
        request=pick(BIDS, *PATTERN_KEYS),
        estimates=estimates_of,
    script:
        "../scripts/bids/patterns.py"


rule bids_geometry:
    """Measure a participant's geometry in every ROI."""
    input:
        patterns=rules.bids_patterns.output.patterns,
        labels=rules.bids_patterns.output.labels,
        models=model_files(BIDS),
    output:
        geometry=PARTICIPANT / "geometry.tsv",
        distances=[PARTICIPANT / "distances.tsv"] if HAS_MODELS else [],
    log:
        LOGS / "bids_geometry/sub-{participant}.log",
    benchmark:
        BENCHMARKS / "bids_geometry/sub-{participant}.txt"
    priority: 1  # a misspelt factor should stop a run early
    group:
        "scans"
    conda:
        "../../envs/geometry.yaml"
    resources:
        **needs(
            seconds=len(BIDS["rois"] or ROIS) * (15 + 0.5 * BIDS.get("permutations", 0)),
            megabytes=500,
        ),
    params:
        code=code_of("bids/geometry.py"),
        seed=config["seed"],
        options=pick(BIDS, *GEOMETRY_KEYS),
        conditions=None,
    script:
        "../scripts/bids/geometry.py"


use rule bids_geometry as bids_conditions with:
    output:
        geometry=PARTICIPANT / "conditions.tsv",
    log:
        LOGS / "bids_conditions/sub-{participant}.log",
    benchmark:
        BENCHMARKS / "bids_conditions/sub-{participant}.txt"
    params:
        code=code_of("bids/geometry.py"),
        seed=config["seed"],
        options=pick(BIDS, *GEOMETRY_KEYS) | {"permutations": 0, "both_nulls": False},
        conditions=lambda _: BIDS["conditions"],


rule bids_group:
    """Test each measure against chance across participants."""
    input:
        geometry=expand(rules.bids_geometry.output.geometry, participant=SUBJECTS),
        distances=expand(rules.bids_geometry.output.distances, participant=SUBJECTS),
    output:
        participants=TABLES / "bids_geometry_participants.tsv",
        summary=TABLES / "bids_geometry.tsv",
    log:
        LOGS / "bids_group.log",
    benchmark:
        BENCHMARKS / "bids_group.txt"
    group:
        "pfc_tables"
    conda:
        "../../envs/tables.yaml"
    resources:
        **needs(seconds=3, megabytes=150),
    params:
        code=code_of("bids/group.py"),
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
    benchmark:
        BENCHMARKS / "bids_contrasts.txt"
    group:
        "pfc_tables"
    conda:
        "../../envs/tables.yaml"
    resources:
        **needs(seconds=3 + len(BIDS["rois"] or ROIS) ** 2 / 100, megabytes=200),
    params:
        code=code_of("bids/contrasts.py"),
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
        benchmark:
            BENCHMARKS / "bids_correlate.txt"
        group:
            "pfc_tables"
        conda:
            "../../envs/tables.yaml"
        resources:
            **needs(seconds=3, megabytes=150),
        params:
            code=code_of("bids/correlate.py"),
            contents=stamps([BIDS["scores"]]),
        script:
            "../scripts/bids/correlate.py"


add_figures("plotting")
OPTIONAL = {"scores": "bids_behaviour", "maps": "bids_maps"}
REPORT_FIGURES[""] = ["bids_geometry", *(OPTIONAL[key] for key in OPTIONAL if key in BIDS)]
EVERYTHING = [
    *figure_files(REPORT_FIGURES[""]),
    *rules.bids_contrasts.output,
    RESULTS / "report.html",
]
