# One page that tells what a run found, with its figures, verdicts, settings and costs.

TEMPLATES = [Path(workflow.basedir, "report", name) for name in ("page.html", "stories.html")]
# The targets outside `all`: their figures, and whether they have verdicts.
FURTHER_TARGETS = {
    "controls": (list(CONTROL_FIGURES), True),
    **{name: ([name], True) for name in ("people", "replication", "policies")},
    **{name: ([name], False) for name in ("fits", "readings", "calibration")},
}


rule report_page:
    input:
        templates=TEMPLATES,
        verdicts=[] if uses_bids(config) else RESULTS / "{prefix}claims.tsv",
        figures=lambda wildcards: figure_files(report_figures(wildcards)),
        further=lambda _: figure_files(further_figures(awaited())),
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
        figures=report_figures,
        further=lambda _: further_figures(FURTHER_TARGETS),
        found=lambda _: stamps(found_files()),
        config=lambda _: config,
    script:
        "../scripts/report.py"
