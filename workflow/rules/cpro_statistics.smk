"""Study 1: tables across networks."""


rule cpro_similarity:
    """Tabulate how alike the task's own inputs and outputs are."""
    input:
        trials=rules.cpro_task.output.trials,
    output:
        TABLES / "cpro_similarity.tsv",
    log:
        LOGS / "cpro_similarity.log",
    conda:
        "../../envs/analysis.yaml"
    script:
        "../scripts/cpro/similarity.py"


rule cpro_accuracy:
    """Collect the learning curves and the final accuracies."""
    input:
        per_network("learning.tsv"),
    output:
        learning=TABLES / "cpro_learning.tsv",
        networks=TABLES / "cpro_accuracy_networks.tsv",
        summary=TABLES / "cpro_accuracy.tsv",
    log:
        LOGS / "cpro_accuracy.log",
    conda:
        "../../envs/analysis.yaml"
    script:
        "../scripts/cpro/accuracy.py"


rule cpro_compare:
    """Compare rich with lazy networks, and closure with integration trials."""
    input:
        lambda wildcards: per_network(f"{wildcards.measure}.tsv"),
    output:
        networks=TABLES / "cpro_{measure}_networks.tsv",
        summary=TABLES / "cpro_{measure}.tsv",
        tests=TABLES / "cpro_{measure}_tests.tsv",
    wildcard_constraints:
        measure="dimensionality|decoding",
    log:
        LOGS / "cpro_compare/{measure}.log",
    conda:
        "../../envs/analysis.yaml"
    script:
        "../scripts/cpro/compare.py"


rule cpro_dynamics:
    """Test how dimensionality changes over time."""
    input:
        dimensionality=TABLES / "cpro_dimensionality_networks.tsv",
        accuracy=rules.cpro_accuracy.output.networks,
    output:
        trends=TABLES / "cpro_trends.tsv",
        changes=TABLES / "cpro_changes.tsv",
    log:
        LOGS / "cpro_dynamics.log",
    conda:
        "../../envs/analysis.yaml"
    script:
        "../scripts/cpro/dynamics.py"


rule cpro_regressions:
    """Predict held-out accuracy from dimensionality."""
    input:
        dimensionality=TABLES / "cpro_dimensionality_networks.tsv",
        accuracy=rules.cpro_accuracy.output.networks,
    output:
        TABLES / "cpro_regressions.tsv",
    log:
        LOGS / "cpro_regressions.log",
    conda:
        "../../envs/analysis.yaml"
    script:
        "../scripts/cpro/regressions.py"
