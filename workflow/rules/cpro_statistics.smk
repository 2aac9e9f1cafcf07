# Study 1: tables across a sweep's networks.

SWEEP_TABLES = RESULTS / "{sweep}tables"


wildcard_constraints:
    measure=one_of(MEASURES),


rule cpro_task:
    """Tabulate the trials, how alike their inputs and outputs are, and what the inputs give away."""
    output:
        trials=SWEEP_TABLES / "cpro_trials.tsv",
        similarity=SWEEP_TABLES / "cpro_similarity.tsv",
        best=SWEEP_TABLES / "cpro_best.tsv",
    log:
        SWEEP_LOGS / "cpro_task.log",
    benchmark:
        BENCHMARKS / "cpro_task/{sweep}job.txt"
    group:
        "cpro_tables"
    conda:
        "../../envs/tables.yaml"
    resources:
        **needs(seconds=1, megabytes=100),
    params:
        code=code_of("cpro/task.py"),
        held_out=lambda wildcards: sweep_of(wildcards).recipe.held_out,
        training_contexts=lambda wildcards: sweep_of(wildcards).recipe.training_contexts,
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
    log:
        SWEEP_LOGS / "cpro_accuracy.log",
    benchmark:
        BENCHMARKS / "cpro_accuracy/{sweep}job.txt"
    group:
        "cpro_tables"
    conda:
        "../../envs/tables.yaml"
    resources:
        **needs(seconds=1, megabytes=80),
    params:
        code=code_of("cpro/accuracy.py"),
        sweep=lambda wildcards: sweep_of(wildcards).name,
        networks=lambda wildcards: sweep_of(wildcards).networks(),
        recipe=lambda wildcards: sweep_of(wildcards).recipe.name,
        departures=lambda wildcards: sweep_of(wildcards).departures(CLAIMS["sweeps"]),
    script:
        "../scripts/cpro/accuracy.py"


rule cpro_test_contexts:
    """Score the rich and lazy networks in each held-out context."""
    input:
        lambda wildcards: sweep_files(wildcards, "weights.pt", ends=True),
    output:
        SWEEP_TABLES / "cpro_contexts_networks.tsv",
    log:
        SWEEP_LOGS / "cpro_test_contexts.log",
    benchmark:
        BENCHMARKS / "cpro_test_contexts/{sweep}job.txt"
    group:
        "cpro_tables"
    conda:
        "../../envs/networks.yaml"
    resources:
        **needs(seconds=4, megabytes=290),
    params:
        code=code_of("cpro/contexts.py"),
        sweep=lambda wildcards: sweep_of(wildcards).name,
        networks=lambda wildcards: sweep_of(wildcards).networks(ends=True),
        seed=config["seed"],
        recipe=lambda wildcards: sweep_of(wildcards).recipe.params,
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
    benchmark:
        BENCHMARKS / "cpro_compare_contexts/{sweep}job.txt"
    group:
        "cpro_tables"
    conda:
        "../../envs/statistics.yaml"
    resources:
        **needs(seconds=5, megabytes=190),
    params:
        code=code_of("cpro/compare_contexts.py"),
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
    log:
        SWEEP_LOGS / "cpro_compare/{measure}.log",
    benchmark:
        BENCHMARKS / "cpro_compare/{sweep}{measure}.txt"
    group:
        "cpro_tables"
    conda:
        "../../envs/statistics.yaml"
    resources:
        **needs(seconds=6, megabytes=190),
    params:
        code=code_of("cpro/compare.py"),
        sweep=lambda wildcards: sweep_of(wildcards).name,
        networks=lambda wildcards: sweep_of(wildcards).networks(ends=True),
    script:
        "../scripts/cpro/compare.py"


rule cpro_over_training:
    """Follow a measure of the rich and lazy networks from checkpoint to checkpoint."""
    input:
        lambda wildcards: sum(stage_files(wildcards), []),
    output:
        SWEEP_TABLES / "cpro_{measure}_training.tsv",
    log:
        SWEEP_LOGS / "cpro_over_training/{measure}.log",
    benchmark:
        BENCHMARKS / "cpro_over_training/{sweep}{measure}.txt"
    group:
        "cpro_tables"
    conda:
        "../../envs/statistics.yaml"
    resources:
        **needs(seconds=6, megabytes=190),
    params:
        code=code_of("cpro/over_training.py"),
        sweep=lambda wildcards: sweep_of(wildcards).name,
        networks=lambda wildcards: sweep_of(wildcards).networks(ends=True),
        epochs=lambda wildcards: [stage.epochs for stage in sweep_of(wildcards).stages()],
    script:
        "../scripts/cpro/over_training.py"


rule cpro_changes:
    """Test the change of a measure between each two timepoints."""
    input:
        rules.cpro_compare.output.networks,
    output:
        SWEEP_TABLES / "cpro_{measure}_changes.tsv",
    log:
        SWEEP_LOGS / "cpro_changes/{measure}.log",
    benchmark:
        BENCHMARKS / "cpro_changes/{sweep}{measure}.txt"
    group:
        "cpro_tables"
    conda:
        "../../envs/statistics.yaml"
    resources:
        **needs(seconds=10, megabytes=150),
    params:
        code=code_of("cpro/changes.py"),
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
    benchmark:
        BENCHMARKS / "cpro_trends/{sweep}job.txt"
    group:
        "cpro_tables"
    conda:
        "../../envs/statistics.yaml"
    resources:
        **needs(seconds=5, megabytes=190),
    params:
        code=code_of("cpro/trends.py"),
        seed=config["seed"],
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
    log:
        SWEEP_LOGS / "cpro_regressions.log",
    benchmark:
        BENCHMARKS / "cpro_regressions/{sweep}job.txt"
    group:
        "cpro_tables"
    conda:
        "../../envs/statistics.yaml"
    resources:
        **needs(seconds=2, megabytes=150),
    params:
        code=code_of("cpro/regressions.py"),
        sweep=lambda wildcards: sweep_of(wildcards).name,
        networks=lambda wildcards: sweep_of(wildcards).networks(),
    script:
        "../scripts/cpro/regressions.py"
