"""Study 2: from BOLD to the geometry of goal and uncertainty."""

import csv

FMRI = config["fmri"]
PARTICIPANT = RESULTS / "pfc/participants/sub-{subject}"


wildcard_constraints:
    subject=r"\d+",
    analysis="decoding|shattering|generalisation",


def per_participant(wildcards):
    with open(checkpoints.pfc_records.get().output.participants, newline="") as table:
        rows = csv.DictReader(table, delimiter="\t")
        subjects = [row["subject"] for row in rows if row["included"] == "True"]
    if FMRI["participants"] != "all":
        subjects = subjects[: FMRI["participants"]]
    return expand(rules.pfc_decode.output, subject=subjects, **wildcards)


rule pfc_masks:
    """Cut the ROIs out of the AAL atlases."""
    input:
        rois=RESOURCES / "rois.yaml",
    output:
        masks=directory(RESULTS / "pfc/masks"),
        table=TABLES / "pfc_rois.tsv",
    log:
        LOGS / "pfc_masks.log",
    conda:
        "../../envs/imaging.yaml"
    script:
        "../scripts/pfc/masks.py"


rule pfc_simulate_bold:
    """Simulate a participant's sessions. No other rule sees the planted geometry."""
    input:
        trials=rules.pfc_records.output.trials,
        masks=rules.pfc_masks.output.masks,
    output:
        temp(directory(PARTICIPANT / "simulated_bold")),
    params:
        seed=config["seed"],
        tr=FMRI["tr"],
        **FMRI["simulation"],
    log:
        LOGS / "pfc_simulate_bold/sub-{subject}.log",
    conda:
        "../../envs/imaging.yaml"
    script:
        "../scripts/pfc/simulate_bold.py"


rule pfc_extract:
    """Extract a participant's ROI time series."""
    input:
        bold=rules.pfc_simulate_bold.output[0],
        masks=rules.pfc_masks.output.masks,
    output:
        PARTICIPANT / "series.npz",
    priority: 1  # so that images do not pile up
    log:
        LOGS / "pfc_extract/sub-{subject}.log",
    conda:
        "../../envs/imaging.yaml"
    script:
        "../scripts/pfc/extract.py"


rule pfc_decode:
    """Measure a participant's decoding, shattering, or CCGP and parallelism."""
    input:
        trials=rules.pfc_records.output.trials,
        series=rules.pfc_extract.output[0],
    output:
        PARTICIPANT / "{analysis}.tsv",
    params:
        seed=config["seed"],
        tr=FMRI["tr"],
        lag=FMRI["lag"],
        rounds=FMRI["rounds"],
        c=FMRI["svm_c"],
    log:
        LOGS / "pfc_decode/sub-{subject}_{analysis}.log",
    conda:
        "../../envs/analysis.yaml"
    script:
        "../scripts/pfc/decode.py"


rule pfc_group:
    """Test an analysis against chance across participants."""
    input:
        per_participant,
    output:
        participants=TABLES / "pfc_{analysis}_participants.tsv",
        summary=TABLES / "pfc_{analysis}.tsv",
    log:
        LOGS / "pfc_group/{analysis}.log",
    conda:
        "../../envs/analysis.yaml"
    script:
        "../scripts/pfc/group.py"


rule pfc_correlate:
    """Correlate the goal's code with behaviour across participants."""
    input:
        measure=per_participant,
        scores=rules.pfc_behaviour.output.scores,
    output:
        TABLES / "pfc_{analysis}_behaviour.tsv",
    log:
        LOGS / "pfc_correlate/{analysis}.log",
    conda:
        "../../envs/analysis.yaml"
    script:
        "../scripts/pfc/correlate.py"
