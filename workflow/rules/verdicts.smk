# Verdicts on the papers' claims, and on their conclusions under the controls.

from taskgeom.report.claims import in_scope, tables_read


rule claims:
    """Judge the claims of both papers, or some of them."""
    input:
        conclusions=[],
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
        "../scripts/verdicts.py"


use rule claims as sweep_claims with:
    input:
        conclusions=[],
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


rule conclusions:
    """Judge the papers' main conclusions under the controls."""
    input:
        conclusions=RESOURCES / "conclusions.yaml",
        claims=RESOURCES / "claims.yaml",
        tables=lambda _: [table_file(name) for name in conclusion_tables()],
    output:
        report(RESULTS / "controls.tsv", caption="../report/conclusions.rst", category="Verdicts"),
    log:
        LOGS / "conclusions.log",
    group:
        "figures"
    conda:
        "../../envs/tables.yaml"
    threads: 1
    resources:
        **needs(seconds=1, megabytes=100),
    params:
        scope="all",
        tables=lambda _: conclusion_tables(),
        settings=lambda _: {key: config[key] for key in ("twostage", "fmri", "controls")},
    script:
        "../scripts/verdicts.py"


use rule report_page as controls_report with:
    input:
        templates=TEMPLATES,
        verdicts=rules.conclusions.output[0],
        figures=figure_files(map(report_figure, CONTROL_FIGURES)),
    output:
        RESULTS / "controls_report.html",
    log:
        LOGS / "controls_report.log",
    params:
        figures=lambda _: [report_figure(name) for name in CONTROL_FIGURES],
        further=[],
        found="",
        config=lambda _: config,


rule predictions:
    """Judge, for each group, the statements that a target fixed beforehand."""
    input:
        predictions=RESOURCES / "predictions.yaml",
        tables=lambda wildcards: [table_file(name) for name in prediction_tables(wildcards)],
    output:
        RESULTS / "{target}.tsv",
    log:
        LOGS / "predictions/{target}.log",
    wildcard_constraints:
        target="people|replication|policies",
    group:
        "figures"
    conda:
        "../../envs/tables.yaml"
    threads: 1
    resources:
        **needs(seconds=1, megabytes=100),
    params:
        tables=lambda wildcards: prediction_tables(wildcards),
    script:
        "../scripts/predictions.py"
