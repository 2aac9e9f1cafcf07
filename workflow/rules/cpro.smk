"""Study 1: train networks on the C-PRO task, and measure their hidden states."""

CPRO = config["cpro"]
NETWORK = "scale-{scale}_seed-{seed}"
NETWORKS = RESULTS / "cpro/networks"


wildcard_constraints:
    scale=r"[0-9.e+-]+",
    seed=r"\d+",


def per_network(file):
    return expand(
        NETWORKS / NETWORK / file, scale=CPRO["scales"], seed=range(CPRO["seeds"])
    )


rule cpro_task:
    """List the task's trials."""
    output:
        trials=RESULTS / "cpro/trials.tsv",
    log:
        LOGS / "cpro_task.log",
    conda:
        "../../envs/analysis.yaml"
    script:
        "../scripts/cpro/task.py"


rule cpro_train:
    """Train one network."""
    input:
        trials=rules.cpro_task.output.trials,
    output:
        weights=NETWORKS / NETWORK / "weights.pt",
        learning=NETWORKS / NETWORK / "learning.tsv",
    params:
        seed=config["seed"],
        units=CPRO["units"],
        epochs=CPRO["epochs"],
        learning_rate=CPRO["learning_rate"],
        evaluate_every=CPRO["evaluate_every"],
    log:
        LOGS / f"cpro_train/{NETWORK}.log",
    conda:
        "../../envs/networks.yaml"
    script:
        "../scripts/cpro/train.py"


rule cpro_states:
    """Record a network's hidden states on every trial."""
    input:
        trials=rules.cpro_task.output.trials,
        weights=rules.cpro_train.output.weights,
    output:
        temp(NETWORKS / NETWORK / "states.npy"),
    log:
        LOGS / f"cpro_states/{NETWORK}.log",
    conda:
        "../../envs/networks.yaml"
    script:
        "../scripts/cpro/states.py"


rule cpro_dimensionality:
    """Measure a network's participation ratios over time."""
    input:
        trials=rules.cpro_task.output.trials,
        states=rules.cpro_states.output[0],
    output:
        NETWORKS / NETWORK / "dimensionality.tsv",
    priority: 1  # so that hidden states do not pile up
    log:
        LOGS / f"cpro_dimensionality/{NETWORK}.log",
    conda:
        "../../envs/analysis.yaml"
    script:
        "../scripts/cpro/dimensionality.py"


rule cpro_decoding:
    """Decode the task's features from a network over time."""
    input:
        trials=rules.cpro_task.output.trials,
        states=rules.cpro_states.output[0],
    output:
        NETWORKS / NETWORK / "decoding.tsv",
    params:
        seed=config["seed"],
        folds=CPRO["folds"],
    priority: 1
    log:
        LOGS / f"cpro_decoding/{NETWORK}.log",
    conda:
        "../../envs/analysis.yaml"
    script:
        "../scripts/cpro/decoding.py"
