"""Study 1: tables across the networks of a sweep. {sweep} is its folder, empty for the main one."""

SWEEP_TABLES = RESULTS / "{sweep}tables"


wildcard_constraints:
    measure=one_of(MEASURES),


def sweep_of(wildcards):
    return FOLDERS[wildcards.sweep]


def sweep_files(wildcards, file, ends=False):
    sweep = sweep_of(wildcards)
    return network_files(sweep.recipe, sweep.networks(ends), file)


def measure_files(wildcards, measure, ends=False):
    suffix = Analysis.of(sweep_of(wildcards).settings, measure).suffix
    return sweep_files(wildcards, f"{measure}{suffix}.tsv", ends)


rule cpro_task:
    """Tabulate the trials, and how alike the task's own inputs and outputs are."""
    output:
        trials=SWEEP_TABLES / "cpro_trials.tsv",
        similarity=SWEEP_TABLES / "cpro_similarity.tsv",
    params:
        held_out=lambda wildcards: sweep_of(wildcards).recipe.held_out,
    log:
        SWEEP_LOGS / "cpro_task.log",
    conda:
        "../../envs/analysis.yaml"
    script:
        "../scripts/cpro/task.py"


rule cpro_accuracy:
    """Collect the learning curves and the final accuracies, and count the networks that diverged."""
    input:
        lambda wildcards: sweep_files(wildcards, "learning.tsv"),
    output:
        curves=SWEEP_TABLES / "cpro_learning_networks.tsv",
        learning=SWEEP_TABLES / "cpro_learning.tsv",
        networks=SWEEP_TABLES / "cpro_accuracy_networks.tsv",
        summary=SWEEP_TABLES / "cpro_accuracy.tsv",
    params:
        sweep=lambda wildcards: sweep_of(wildcards).name,
        networks=lambda wildcards: sweep_of(wildcards).networks(),
        recipe=lambda wildcards: sweep_of(wildcards).recipe.name,
        departures=lambda wildcards: sweep_of(wildcards).departures(CLAIMS["sweeps"]),
    log:
        SWEEP_LOGS / "cpro_accuracy.log",
    conda:
        "../../envs/analysis.yaml"
    script:
        "../scripts/cpro/accuracy.py"


rule cpro_test_contexts:
    """Score the rich and lazy networks in each held-out context."""
    input:
        lambda wildcards: sweep_files(wildcards, "weights.pt", ends=True),
    output:
        SWEEP_TABLES / "cpro_contexts_networks.tsv",
    params:
        sweep=lambda wildcards: sweep_of(wildcards).name,
        networks=lambda wildcards: sweep_of(wildcards).networks(ends=True),
        recipe=lambda wildcards: sweep_of(wildcards).recipe._asdict(),
    log:
        SWEEP_LOGS / "cpro_test_contexts.log",
    conda:
        "../../envs/networks.yaml"
    script:
        "../scripts/cpro/contexts.py"


rule cpro_compare_contexts:
    """Test whether the held-out contexts differ."""
    input:
        rules.cpro_test_contexts.output[0],
    output:
        summary=SWEEP_TABLES / "cpro_contexts.tsv",
        tests=SWEEP_TABLES / "cpro_contexts_tests.tsv",
    log:
        SWEEP_LOGS / "cpro_compare_contexts.log",
    conda:
        "../../envs/analysis.yaml"
    script:
        "../scripts/cpro/compare_contexts.py"


rule cpro_compare:
    """Compare rich with lazy networks, and closure with integration trials."""
    input:
        lambda wildcards: measure_files(wildcards, wildcards.measure, ends=True),
    output:
        networks=SWEEP_TABLES / "cpro_{measure}_networks.tsv",
        summary=SWEEP_TABLES / "cpro_{measure}.tsv",
        tests=SWEEP_TABLES / "cpro_{measure}_tests.tsv",
    params:
        sweep=lambda wildcards: sweep_of(wildcards).name,
        networks=lambda wildcards: sweep_of(wildcards).networks(ends=True),
    log:
        SWEEP_LOGS / "cpro_compare/{measure}.log",
    conda:
        "../../envs/analysis.yaml"
    script:
        "../scripts/cpro/compare.py"


rule cpro_changes:
    """Test the change of a measure between each two timepoints."""
    input:
        rules.cpro_compare.output.networks,
    output:
        SWEEP_TABLES / "cpro_{measure}_changes.tsv",
    log:
        SWEEP_LOGS / "cpro_changes/{measure}.log",
    conda:
        "../../envs/analysis.yaml"
    script:
        "../scripts/cpro/changes.py"


rule cpro_trends:
    """Correlate dimensionality with time, and accuracy with scale."""
    input:
        dimensionality=SWEEP_TABLES / "cpro_dimensionality_networks.tsv",
        accuracy=rules.cpro_accuracy.output.networks,
    output:
        SWEEP_TABLES / "cpro_trends.tsv",
    log:
        SWEEP_LOGS / "cpro_trends.log",
    conda:
        "../../envs/analysis.yaml"
    script:
        "../scripts/cpro/trends.py"


rule cpro_regressions:
    """Predict held-out accuracy from dimensionality, across the networks of all scales."""
    input:
        dimensionality=lambda wildcards: measure_files(wildcards, "dimensionality"),
        accuracy=rules.cpro_accuracy.output.networks,
    output:
        networks=SWEEP_TABLES / "cpro_regressions_networks.tsv",
        fits=SWEEP_TABLES / "cpro_regressions.tsv",
    params:
        sweep=lambda wildcards: sweep_of(wildcards).name,
        networks=lambda wildcards: sweep_of(wildcards).networks(),
    log:
        SWEEP_LOGS / "cpro_regressions.log",
    conda:
        "../../envs/analysis.yaml"
    script:
        "../scripts/cpro/regressions.py"
