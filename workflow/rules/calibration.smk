# The target `calibration`: how often is each test wrong, where the truth is known?

from taskgeom.calibration import STUDY2_WORLDS

CALIBRATION = config["calibration"]
CALIBRATED = [
    "measure_geometry",
    "study2",
    "over_time",
    "sessions",
    "maps",
    "beyond_factors",
    "populations",
]
NOT_POOLS = ("groups", "worlds", "datasets")
POOL = (  # simulated participants per schedule, at most
    CALIBRATION["null_pool"]
    + CALIBRATION["pool"] * len(CALIBRATION["effects"])
    + 3 * CALIBRATION["regime_pool"] * len(CALIBRATION["regime_effects"])
)


rule calibration:
    """False positives and power, on simulated data."""
    input:
        add_target("calibration", "calibration"),
        TABLES / "calibration_matrix.tsv",
        TABLES / "calibration_bias.tsv",


rule calibration_pool:
    """Simulate and measure many participants on one participant's schedule."""
    input:
        trials=TRIALS,
    output:
        touch(RESULTS / "calibration/sub-{subject}.tsv"),
    log:
        LOGS / "calibration_pool/sub-{subject}.log",
    benchmark:
        BENCHMARKS / "calibration_pool/sub-{subject}.txt"
    conda:
        "../../envs/calibration.yaml"
    resources:
        **needs(seconds=10 + 1.1 * POOL, megabytes=390),
    params:
        code=code_of("calibration/pool.py"),
        seed=config["seed"],
        settings={key: value for key, value in CALIBRATION.items() if key not in NOT_POOLS},
        fmri=pick(FMRI, "tr", "lag", "svm_c"),
        balance=BALANCE,
    script:
        "../scripts/calibration/pool.py"


rule calibration_rates:
    """Draw groups from the pools, and count how their tests come out."""
    input:
        per_participant(rules.calibration_pool.output),
    output:
        rates=TABLES / "calibration.tsv",
        profiles=TABLES / "calibration_profiles.tsv",
    log:
        LOGS / "calibration_rates.log",
    benchmark:
        BENCHMARKS / "calibration_rates.txt"
    group:
        "pfc_tables"
    conda:
        "../../envs/calibration.yaml"
    resources:
        **needs(seconds=25, megabytes=200),
    params:
        code=code_of("calibration/rates.py"),
        seed=config["seed"],
        settings=CALIBRATION,
    script:
        "../scripts/calibration/rates.py"


rule calibration_world:
    """Run all tests of one analysis on many datasets of one null world."""
    output:
        RESULTS / "calibration/worlds/{world}-{analysis}.tsv",
    log:
        LOGS / "calibration_world/{world}-{analysis}.log",
    benchmark:
        BENCHMARKS / "calibration_world/{world}-{analysis}.txt"
    wildcard_constraints:
        analysis=one_of(CALIBRATED),
    conda:
        "../../envs/calibration.yaml"
    resources:
        **needs(seconds=70 + 0.8 * CALIBRATION["datasets"], megabytes=390),
    params:
        code=code_of("calibration/world.py"),
        seed=config["seed"],
        settings=pick(CALIBRATION, "datasets"),
    script:
        "../scripts/calibration/world.py"


rule calibration_matrix:
    """Count each test's false positives in each world, and its power."""
    input:
        [
            RESULTS / f"calibration/worlds/{world}-{analysis}.tsv"
            for analysis in CALIBRATED
            for world in CALIBRATION["worlds"]
            if analysis != "study2" or world in STUDY2_WORLDS
        ],
    output:
        TABLES / "calibration_matrix.tsv",
    log:
        LOGS / "calibration_matrix.log",
    benchmark:
        BENCHMARKS / "calibration_matrix.txt"
    conda:
        "../../envs/calibration.yaml"
    resources:
        **needs(seconds=200, megabytes=390),
    params:
        code=code_of("calibration/matrix.py"),
        seed=config["seed"],
        settings=pick(CALIBRATION, "groups"),
    script:
        "../scripts/calibration/matrix.py"


rule calibration_bias:
    """Set each estimate and its interval against a planted truth."""
    output:
        TABLES / "calibration_bias.tsv",
    log:
        LOGS / "calibration_bias.log",
    benchmark:
        BENCHMARKS / "calibration_bias.txt"
    conda:
        "../../envs/calibration.yaml"
    resources:
        **needs(seconds=30 + 0.8 * CALIBRATION["datasets"], megabytes=390),
    params:
        code=code_of("calibration/bias.py"),
        seed=config["seed"],
        settings=pick(CALIBRATION, "datasets"),
    script:
        "../scripts/calibration/bias.py"
