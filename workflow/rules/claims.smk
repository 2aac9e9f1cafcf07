"""Verdicts on the papers' claims, from the tables."""

from taskgeom.claims import in_scope, tables_read

STUDY2_SETTINGS = {key: config[key] for key in ("twostage", "fmri")}


def claim_tables(scope):
    return tables_read(in_scope(CLAIMS, scope))


rule claims:
    """Judge all claims of both papers."""
    input:
        claims=RESOURCES / "claims.yaml",
        tables=[table_file(name) for name in claim_tables("all")],
    output:
        RESULTS / "claims.tsv",
    params:
        scope="all",
        tables=claim_tables("all"),
        settings=lambda _: STUDY2_SETTINGS,
    log:
        LOGS / "claims.log",
    conda:
        "../../envs/analysis.yaml"
    script:
        "../scripts/claims.py"


use rule claims as main_claims with:
    input:
        claims=RESOURCES / "claims.yaml",
        tables=[table_file(name) for name in claim_tables("main")],
    output:
        RESULTS / "main_claims.tsv",
    params:
        scope="main",
        tables=claim_tables("main"),
        settings=lambda _: STUDY2_SETTINGS,
    log:
        LOGS / "main_claims.log",


use rule claims as pfc_claims with:
    input:
        claims=RESOURCES / "claims.yaml",
        tables=[table_file(name) for name in claim_tables("pfc")],
    output:
        RESULTS / "pfc_claims.tsv",
    params:
        scope="pfc",
        tables=claim_tables("pfc"),
        settings=lambda _: STUDY2_SETTINGS,
    log:
        LOGS / "pfc_claims.log",


use rule claims as sweep_claims with:
    input:
        claims=RESOURCES / "claims.yaml",
        tables=lambda wildcards: [table_file(name, wildcards.sweep) for name in claim_tables("sweep")],
    output:
        RESULTS / "{sweep,sweeps/[^/]+/}claims.tsv",
    params:
        scope="sweep",
        tables=claim_tables("sweep"),
        settings={},
    log:
        SWEEP_LOGS / "claims.log",
