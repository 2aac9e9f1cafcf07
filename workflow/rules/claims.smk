# Verdicts on the papers' claims, from the tables.

from taskgeom.claims import in_scope, tables_read


rule claims:
    """Judge the claims of both papers, of their main texts, or of study 2."""
    input:
        claims=RESOURCES / "claims.yaml",
        tables=lambda wildcards: [table_file(name) for name in claim_tables(scope_of(wildcards))],
    output:
        report(RESULTS / "{prefix}claims.tsv", caption="../report/claims.rst", category="Verdicts"),
    log:
        LOGS / "{prefix}claims.log",
    group:
        "figures"
    conda:
        "../../envs/tables.yaml"
    threads: 1
    resources:
        **needs(seconds=1, megabytes=80),
    params:
        scope=scope_of,
        tables=lambda wildcards: claim_tables(scope_of(wildcards)),
        settings=lambda _: {key: config[key] for key in ("twostage", "fmri")},
    script:
        "../scripts/claims.py"


use rule claims as sweep_claims with:
    input:
        claims=RESOURCES / "claims.yaml",
        tables=lambda wildcards: [
            table_file(name, wildcards.sweep) for name in claim_tables("sweep")
        ],
    output:
        RESULTS / "{sweep,sweeps/[^/]+/}claims.tsv",
    log:
        SWEEP_LOGS / "claims.log",
    params:
        scope="sweep",
        tables=claim_tables("sweep"),
        settings={},
