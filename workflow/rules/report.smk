# One page that tells what a run found, with its figures, verdicts, settings and costs.


wildcard_constraints:
    prefix=one_of(REPORT_FIGURES),


rule report_page:
    """Wait for the further targets that this command builds, and show the others as they are."""
    input:
        templates=TEMPLATES,
        verdicts=[] if uses_bids(config) else RESULTS / "{prefix}claims.tsv",
        shipped=[] if uses_bids(config) else SHIPPED / "claims.tsv",
        figures=lambda wildcards: entry_files(report_entries(REPORT_FIGURES[wildcards.prefix])),
        further=lambda _: entry_files(further_entries(targets_asked_for())),
    output:
        RESULTS / "{prefix}report.html",
    log:
        LOGS / "{prefix}report.log",
    group:
        "figures"
    conda:
        "../../envs/report.yaml"
    resources:
        **needs(seconds=2, megabytes=140),
    params:
        code=code_of("report.py"),
        figures=lambda wildcards: report_entries(REPORT_FIGURES[wildcards.prefix]),
        further=lambda _: further_entries(FURTHER_TARGETS),
        # Not their tables, some of which this run may write.
        found=lambda _: stamps(
            entry_files(
                further_entries(FURTHER_TARGETS.keys() - targets_asked_for()), tables=False
            )
        ),
        config=lambda _: config,
        snakemake_prefix=lambda _: sys.prefix,
    script:
        "../scripts/report.py"


if not uses_bids(config):

    use rule report_page as experiment_report with:
        input:
            templates=TEMPLATES,
            verdicts=[],
            figures=entry_files(OWN_ENTRIES, folder=OWN_TASK),
        output:
            OWN / "report.html",
        log:
            OWN / "logs/report.log",
        params:
            code=code_of("report.py"),
            figures=lambda _: OWN_ENTRIES,
            further=[],
            config=lambda _: pick(config, "seed", "experiment") | {"device": "cpu"},
            snakemake_prefix=lambda _: sys.prefix,
