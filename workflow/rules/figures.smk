# Figures, from the tables that their figures.yaml lists.

FROM_IMAGES = ("pfc_fig5", "bids_maps")  # these need more than tables, and have rules of their own


rule figure:
    """Draw one figure, as PDF and PNG."""
    input:
        lambda wildcards: table_files(FIGURES[wildcards.figure].tables, wildcards.sweep),
    output:
        drawn(RESULTS / "{sweep}figures/{figure}"),
    log:
        SWEEP_LOGS / "figure/{figure}.log",
    benchmark:
        BENCHMARKS / "figure/{sweep}{figure}.txt"
    wildcard_constraints:
        figure=one_of(name for name in FIGURES if name not in FROM_IMAGES),
        sweep=one_of([""] if uses_bids(config) else [*FOLDERS, REFERENCE, OWN_TASK]),
    group:
        "figures"
    conda:
        "../../envs/figures.yaml"
    resources:
        **needs(seconds=7, megabytes=170),
    params:
        code=code_of("figure.py"),
        module=lambda wildcards: FIGURES[wildcards.figure].module,
        drawing=lambda wildcards: fingerprint(FIGURES[wildcards.figure].file),
        caption=lambda wildcards: FIGURES[wildcards.figure].text,
        shipped=lambda wildcards: wildcards.sweep == REFERENCE,
    script:
        "../scripts/figure.py"


use rule figure as figure_svg with:
    output:
        RESULTS / "{sweep}figures/{figure}.svg",
    log:
        SWEEP_LOGS / "figure_svg/{figure}.log",
    benchmark:
        BENCHMARKS / "figure_svg/{sweep}{figure}.txt"
