"""Study 2's analyses on planted BOLD: regimes, false positives and power."""

CALIBRATION = config["calibration"]


rule calibration_pool:
    """Simulate and measure many participants on one participant's schedule."""
    input:
        trials=rules.pfc_records.output.trials,
    output:
        RESULTS / "calibration/sub-{subject}.tsv",
    params:
        seed=config["seed"],
        settings={key: value for key, value in CALIBRATION.items() if key != "groups"},
        tr=FMRI["tr"],
        lag=FMRI["lag"],
        c=FMRI["svm_c"],
    log:
        LOGS / "calibration_pool/sub-{subject}.log",
    conda:
        "../../envs/calibration.yaml"
    script:
        "../scripts/calibration/pool.py"


rule calibration_rates:
    """Draw groups from the pools, and count how their tests come out."""
    input:
        per_participant(rules.calibration_pool.output),
    output:
        rates=TABLES / "calibration.tsv",
        profiles=TABLES / "calibration_profiles.tsv",
    params:
        seed=config["seed"],
        settings=CALIBRATION,
    log:
        LOGS / "calibration_rates.log",
    conda:
        "../../envs/analysis.yaml"
    script:
        "../scripts/calibration/rates.py"
