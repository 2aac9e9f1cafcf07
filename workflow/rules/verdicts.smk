# Verdicts on the papers' claims, and on the statements of further targets.

SCOPES = {"": "all", "main_": "main", "pfc_": "pfc", "networks_": "networks"}  # by a file's prefix


rule claims:
    """Judge the claims of both papers, or some of them."""
    input:
        conclusions=[],
        claims=RESOURCES / "claims.yaml",
        tables=lambda wildcards: table_files(claim_tables(SCOPES[wildcards.prefix])),
    output:
        report(RESULTS / "{prefix}claims.tsv", caption="../report/claims.rst", category="Verdicts"),
    log:
        LOGS / "{prefix}claims.log",
    benchmark:
        BENCHMARKS / "claims/{prefix}job.txt"
    group:
        "figures"
    conda:
        "../../envs/tables.yaml"
    resources:
        **needs(seconds=1, megabytes=80),
    params:
        code=code_of("verdicts.py"),
        scope=lambda wildcards: SCOPES[wildcards.prefix],
        tables=lambda wildcards: claim_tables(SCOPES[wildcards.prefix]),
        settings=pick(config, "twostage", "fmri"),
    script:
        "../scripts/verdicts.py"


use rule claims as sweep_claims with:
    input:
        conclusions=[],
        claims=RESOURCES / "claims.yaml",
        tables=lambda wildcards: table_files(claim_tables("sweep"), wildcards.sweep),
    output:
        RESULTS / "{sweep,sweeps/[^/]+/}claims.tsv",
    log:
        SWEEP_LOGS / "claims.log",
    benchmark:
        BENCHMARKS / "sweep_claims/{sweep}job.txt"
    params:
        code=code_of("verdicts.py"),
        scope="sweep",
        tables=claim_tables("sweep"),
        settings={},


rule predictions:
    """Judge, for each group, the statements that a target fixed beforehand."""
    input:
        predictions=lambda wildcards: PREDICTIONS[wildcards.target],
        tables=lambda wildcards: table_files(prediction_tables(wildcards)),
    output:
        RESULTS / "{target}.tsv",
    log:
        LOGS / "predictions/{target}.log",
    benchmark:
        BENCHMARKS / "predictions/{target}.txt"
    wildcard_constraints:
        target=one_of(PREDICTIONS),
    group:
        "figures"
    conda:
        "../../envs/tables.yaml"
    resources:
        **needs(seconds=1, megabytes=100),
    params:
        code=code_of("predictions.py"),
        tables=prediction_tables,
    script:
        "../scripts/predictions.py"
