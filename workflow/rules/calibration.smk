# How the tests behave where the truth is known: study 2's on planted BOLD, and all in null worlds.

CALIBRATION = config["calibration"]
NOT_POOLS = ("groups", "worlds", "datasets")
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
        settings={key: value for key, value in CALIBRATION.items() if key not in NOT_POOLS},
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


CALIBRATED = ["measure_geometry", "study2", "over_time", "sessions"]


rule calibration_world:
    """Run all tests of one analysis on many datasets of one null world."""
    output:
        RESULTS / "calibration/worlds/{world}-{analysis}.tsv",
    log:
        LOGS / "calibration_world/{world}-{analysis}.log",
    wildcard_constraints:
        analysis=one_of(CALIBRATED),
    conda:
        "../../envs/calibration.yaml"
    threads: 1
    resources:
        **needs(seconds=70 + 0.8 * CALIBRATION["datasets"], megabytes=390),
    params:
        seed=config["seed"],
        datasets=CALIBRATION["datasets"],
    script:
        "../scripts/calibration/world.py"


rule calibration_matrix:
    """Count each test's false positives in each world, and its power."""
    input:
        expand(
            rules.calibration_world.output,
            analysis=CALIBRATED,
            world=CALIBRATION["worlds"],
        ),
    output:
        TABLES / "calibration_matrix.tsv",
    log:
        LOGS / "calibration_matrix.log",
    conda:
        "../../envs/calibration.yaml"
    threads: 1
    resources:
        **needs(seconds=200, megabytes=390),
    params:
        seed=config["seed"],
        groups=CALIBRATION["groups"],
    script:
        "../scripts/calibration/matrix.py"
