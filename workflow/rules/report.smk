# One page with a run's verdicts, figures, settings and costs.


rule report_page:
    input:
        template=Path(workflow.basedir, "report/page.html"),
        claims=[] if uses_bids(config) else RESULTS / "{prefix}claims.tsv",
        images=lambda wildcards: figures(report_figures(wildcards), format="png"),
        tables=lambda wildcards: list(report_tables(wildcards).values()),
    output:
        RESULTS / "{prefix}report.html",
    log:
        LOGS / "{prefix}report.log",
    group:
        "figures"
    conda:
        "../../envs/report.yaml"
    threads: 1
    resources:
        **needs(seconds=2, megabytes=140),
    params:
        tables=lambda wildcards: list(report_tables(wildcards)),
        figures=lambda wildcards: [
            {"name": name, "tables": FIGURE_TABLES[name], **CAPTIONS[name]}
            for name in report_figures(wildcards)
        ],
        config=lambda _: config,
    script:
        "../scripts/report.py"
