# Study 2: from ROI time series to the geometry of goal and uncertainty.


wildcard_constraints:
    analysis="decoding|shattering|generalisation",


rule pfc_sessions:
    """Report the sessions, and the gaps in them."""
    input:
        trials=rules.pfc_records.output.trials,
        series=per_participant(SERIES),
    output:
        TABLES / "pfc_sessions.tsv",
    log:
        LOGS / "pfc_sessions.log",
    group:
        "pfc_tables"
    conda:
        "../../envs/tables.yaml"
    threads: 1
    resources:
        **needs(seconds=6, megabytes=150),
    params:
        subjects=SCANNED,
        tr=FMRI["tr"],
        lag=FMRI["lag"],
    script:
        "../scripts/pfc/sessions.py"


rule pfc_dichotomies:
    """List the dichotomies of goal by uncertainty, and derive their types."""
    output:
        TABLES / "pfc_dichotomies.tsv",
    log:
        LOGS / "pfc_dichotomies.log",
    group:
        "pfc_tables"
    conda:
        "../../envs/geometry.yaml"
    threads: 1
    resources:
        **needs(seconds=2, megabytes=200),
    script:
        "../scripts/pfc/dichotomies.py"


rule pfc_decode:
    """Measure a participant's decoding, shattering, or CCGP and parallelism, with a control."""
    input:
        trials=rules.pfc_records.output.trials,
        series=SERIES,
    output:
        PARTICIPANT / "{analysis}.tsv",
    log:
        LOGS / "pfc_decode/sub-{subject}_{analysis}.log",
    group:
        "scans"
    conda:
        "../../envs/geometry.yaml"
    threads: 1
    resources:
        **needs(seconds=10 + 0.75 * (FMRI["rounds"] + FMRI["shuffled_rounds"]), megabytes=360),
    params:
        seed=config["seed"],
        tr=FMRI["tr"],
        lag=FMRI["lag"],
        rounds=FMRI["rounds"],
        shuffled=FMRI["shuffled_rounds"],
        c=FMRI["svm_c"],
    script:
        "../scripts/pfc/decode.py"


rule pfc_group:
    """Test an analysis against chance across participants."""
    input:
        per_participant(rules.pfc_decode.output),
    output:
        participants=TABLES / "pfc_{analysis}_participants.tsv",
        summary=TABLES / "pfc_{analysis}.tsv",
    log:
        LOGS / "pfc_group/{analysis}.log",
    group:
        "pfc_tables"
    conda:
        "../../envs/tables.yaml"
    threads: 1
    resources:
        **needs(seconds=6, megabytes=200),
    script:
        "../scripts/pfc/group.py"


rule pfc_correlate:
    """Correlate the goal's code with behaviour across participants."""
    input:
        measure=per_participant(rules.pfc_decode.output),
        scores=rules.pfc_behaviour.output.scores,
    output:
        TABLES / "pfc_{analysis}_behaviour.tsv",
    log:
        LOGS / "pfc_correlate/{analysis}.log",
    group:
        "pfc_tables"
    conda:
        "../../envs/tables.yaml"
    threads: 1
    resources:
        **needs(seconds=6, megabytes=200),
    script:
        "../scripts/pfc/correlate.py"


rule pfc_equal_voxels:
    """Decode from equally many voxels of each of a participant's ROIs."""
    input:
        trials=rules.pfc_records.output.trials,
        series=SERIES,
    output:
        PARTICIPANT / "equal_voxels.tsv",
    log:
        LOGS / "pfc_equal_voxels/sub-{subject}.log",
    group:
        "scans"
    conda:
        "../../envs/geometry.yaml"
    threads: 1
    resources:
        **needs(seconds=40, megabytes=300),
    params:
        seed=config["seed"],
        tr=FMRI["tr"],
        lag=FMRI["lag"],
        draws=ceil(FMRI["rounds"] / 10),
        c=FMRI["svm_c"],
    script:
        "../scripts/pfc/equal_voxels.py"


rule pfc_equal_voxels_group:
    """Test whether the ROIs still differ at equal sizes."""
    input:
        per_participant(rules.pfc_equal_voxels.output),
    output:
        TABLES / "pfc_equal_voxels.tsv",
    log:
        LOGS / "pfc_equal_voxels_group.log",
    group:
        "pfc_tables"
    conda:
        "../../envs/tables.yaml"
    threads: 1
    resources:
        **needs(seconds=3, megabytes=200),
    script:
        "../scripts/pfc/equal_voxels_group.py"


rule pfc_rank:
    """Measure a participant's effective rank in each condition."""
    input:
        trials=rules.pfc_records.output.trials,
        series=SERIES,
    output:
        PARTICIPANT / "rank.tsv",
    log:
        LOGS / "pfc_rank/sub-{subject}.log",
    group:
        "scans"
    conda:
        "../../envs/tables.yaml"
    threads: 1
    resources:
        **needs(seconds=8, megabytes=160),
    params:
        seed=config["seed"],
        tr=FMRI["tr"],
        lag=FMRI["lag"],
        equalise=FMRI["equalise_rank"],
    script:
        "../scripts/pfc/rank.py"


rule pfc_rank_group:
    """Test the effects of goal type and uncertainty on effective rank."""
    input:
        per_participant(rules.pfc_rank.output),
    output:
        participants=TABLES / "pfc_rank_participants.tsv",
        summary=TABLES / "pfc_rank.tsv",
        anova=TABLES / "pfc_rank_anova.tsv",
    log:
        LOGS / "pfc_rank_group.log",
    group:
        "pfc_tables"
    conda:
        "../../envs/statistics.yaml"
    threads: 1
    resources:
        **needs(seconds=3, megabytes=190),
    script:
        "../scripts/pfc/rank_group.py"


rule pfc_anatomy:
    """Draw study 2's Figure 5, the one that needs images as well as a table."""
    input:
        **rules.pfc_masks.output,
    output:
        drawn(RESULTS / "figures/pfc_fig5", "pfc_fig5"),
    log:
        LOGS / "figure/pfc_fig5.log",
    group:
        "figures"
    conda:
        "../../envs/imaging.yaml"
    threads: 1
    resources:
        **needs(seconds=5, megabytes=370),
    params:
        caption=CAPTIONS["pfc_fig5"]["text"],
    script:
        "../scripts/pfc/anatomy.py"
