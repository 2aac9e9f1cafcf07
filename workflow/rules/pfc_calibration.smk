# Study 2's analyses on planted BOLD: regimes, false positives and power.

CALIBRATION = config["calibration"]
POOL = (  # simulated participants per schedule, at most
    CALIBRATION["null_pool"]
    + CALIBRATION["pool"] * len(CALIBRATION["effects"])
    + 3 * CALIBRATION["regime_pool"] * len(CALIBRATION["regime_effects"])
)


rule calibration_pool:
    """Simulate and measure many participants on one participant's schedule."""
    input:
        trials=rules.pfc_records.output.trials,
    output:
        RESULTS / "calibration/sub-{subject}.tsv",
    log:
        LOGS / "calibration_pool/sub-{subject}.log",
    conda:
        "../../envs/calibration.yaml"
    threads: 1
    resources:
        **needs(seconds=10 + 1.1 * POOL, megabytes=390),
    params:
        seed=config["seed"],
        settings={key: value for key, value in CALIBRATION.items() if key != "groups"},
        tr=FMRI["tr"],
        lag=FMRI["lag"],
        c=FMRI["svm_c"],
    script:
        "../scripts/pfc/calibration_pool.py"


rule calibration_rates:
    """Draw groups from the pools, and count how their tests come out."""
    input:
        per_participant(rules.calibration_pool.output),
    output:
        rates=TABLES / "calibration.tsv",
        profiles=TABLES / "calibration_profiles.tsv",
    log:
        LOGS / "calibration_rates.log",
    group:
        "pfc_tables"
    conda:
        "../../envs/calibration.yaml"
    threads: 1
    resources:
        **needs(seconds=25, megabytes=200),
    params:
        seed=config["seed"],
        settings=CALIBRATION,
    script:
        "../scripts/pfc/calibration_rates.py"
