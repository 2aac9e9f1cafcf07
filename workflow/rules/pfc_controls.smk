# Controls for study 2.


rule controls_behaviour:
    """Test how far study 2's behavioural results depend on scoring, sample and definitions."""
    input:
        trials=rules.pfc_records.output.trials,
    output:
        correlations=TABLES / "controls_correlations.tsv",
        effects=TABLES / "controls_effects.tsv",
        cohorts=TABLES / "controls_cohorts.tsv",
        surrogates=TABLES / "controls_surrogates.tsv",
    log:
        LOGS / "controls_behaviour.log",
    group:
        "pfc_tables"
    conda:
        "../../envs/tables.yaml"
    threads: 1
    resources:
        **needs(seconds=10, megabytes=210),
    params:
        seed=config["seed"],
    script:
        "../scripts/pfc/controls_behaviour.py"


rule controls_confounds:
    """Find what else predicts the labels, and which events share their volumes."""
    input:
        trials=rules.pfc_records.output.trials,
    output:
        confounds=TABLES / "controls_confounds.tsv",
        volumes=TABLES / "controls_volumes.tsv",
    log:
        LOGS / "controls_confounds.log",
    group:
        "pfc_tables"
    conda:
        "../../envs/geometry.yaml"
    threads: 1
    resources:
        **needs(seconds=4, megabytes=230),
    params:
        tr=FMRI["tr"],
        lag=FMRI["lag"],
    script:
        "../scripts/pfc/controls_confounds.py"


rule controls_scan:
    """Take a participant's permutation nulls, surrogate codes, or audit of confounds."""
    input:
        trials=rules.pfc_records.output.trials,
        series=SERIES,
    output:
        PARTICIPANT / "controls_{control}.tsv",
    log:
        LOGS / "controls_scan/sub-{subject}_{control}.log",
    wildcard_constraints:
        control="nulls|codes|audit",
    group:
        "scans"
    conda:
        "../../envs/geometry.yaml"
    threads: 1
    resources:
        **needs(
            seconds=10 + max(0.4 * CONTROLS["permutations"], 6 * CONTROLS["rounds"]), megabytes=400
        ),
    params:
        seed=config["seed"],
        tr=FMRI["tr"],
        lag=FMRI["lag"],
        permutations=CONTROLS["permutations"],
        rounds=CONTROLS["rounds"],
        c=FMRI["svm_c"],
    script:
        "../scripts/pfc/controls_scan.py"


rule controls_group:
    """Sum up one of those controls across participants."""
    input:
        per_participant(rules.controls_scan.output),
    output:
        participants=TABLES / "controls_{control}_participants.tsv",
        summary=TABLES / "controls_{control}.tsv",
    log:
        LOGS / "controls_group/{control}.log",
    wildcard_constraints:
        control="nulls|codes|audit",
    group:
        "pfc_tables"
    conda:
        "../../envs/geometry.yaml"
    threads: 1
    resources:
        **needs(seconds=5, megabytes=260),
    params:
        seed=config["seed"],
    script:
        "../scripts/pfc/controls_group.py"


rule controls_abstraction:
    """Test CCGP and parallelism for equivalence, and bootstrap the brain-behaviour correlations."""
    input:
        measures=[
            TABLES / f"pfc_{name}_participants.tsv" for name in ("shattering", "generalisation")
        ],
        codes=TABLES / "controls_codes_participants.tsv",
        scores=rules.pfc_behaviour.output.scores,
    output:
        equivalence=TABLES / "controls_equivalence.tsv",
        correlations=TABLES / "controls_brain_behaviour.tsv",
    log:
        LOGS / "controls_abstraction.log",
    group:
        "pfc_tables"
    conda:
        "../../envs/geometry.yaml"
    threads: 1
    resources:
        **needs(seconds=6, megabytes=260),
    params:
        seed=config["seed"],
    script:
        "../scripts/pfc/controls_abstraction.py"
