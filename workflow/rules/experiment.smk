# Study 1's analysis, on a task of the user's own.


rule experiment:
    """Train rich and lazy networks on your own task, and report their geometry."""
    input:
        OWN / "report.html",
        figure_files(OWN_FIGURES, OWN_TASK),


rule experiment_trials:
    """Call the task's function, for the networks of one seed."""
    output:
        OWN / "trials/seed-{seed}.npz",
    log:
        OWN / "logs/trials/seed-{seed}.log",
    benchmark:
        OWN / "benchmarks/experiment_trials/seed-{seed}.txt"
    conda:
        "../../envs/networks.yaml"
    resources:
        **own_needs(passes=0),
    params:
        code=code_of("experiment/trials.py"),
        task=EXPERIMENT["task"],
        task_code=lambda wildcards: fingerprint(task_file(wildcards)),
        seed=config["seed"],
    script:
        "../scripts/experiment/trials.py"


rule experiment_train:
    """Train one network on one core, and keep its weights at each checkpoint."""
    input:
        trials=rules.experiment_trials.output[0],
    output:
        weights=OWN / "networks" / OWN_NETWORK / "weights.pt",
        learning=OWN / "networks" / OWN_NETWORK / "learning.tsv",
    log:
        OWN / f"logs/train/{OWN_NETWORK}.log",
    benchmark:
        OWN / f"benchmarks/experiment_train/{OWN_NETWORK}.txt"
    group:
        "training"
    conda:
        "../../envs/networks.yaml"
    resources:
        **own_needs(passes=EXPERIMENT["epochs"]),
    params:
        code=code_of("experiment/train.py"),
        seed=config["seed"],
        training=OWN_TRAINING | Training.of(EXPERIMENT).code,
    script:
        "../scripts/experiment/train.py"


rule experiment_measure:
    """Measure one network's hidden states over time, at each checkpoint."""
    input:
        trials=rules.experiment_trials.output[0],
        weights=rules.experiment_train.output.weights,
    output:
        OWN / "networks" / OWN_NETWORK / "geometry.tsv",
    log:
        OWN / f"logs/measure/{OWN_NETWORK}.log",
    benchmark:
        OWN / f"benchmarks/experiment_measure/{OWN_NETWORK}.txt"
    group:
        "states"
    conda:
        "../../envs/networks.yaml"
    resources:
        **own_needs(passes=50 * len(EXPERIMENT["factors"]) * (1 + len(EXPERIMENT["checkpoints"]))),
    params:
        code=code_of("experiment/measure.py"),
        seed=config["seed"],
        training=OWN_TRAINING,
        analysis=pick(EXPERIMENT, "factors", "square_ratio"),
    script:
        "../scripts/experiment/measure.py"


rule experiment_tables:
    """Collect the networks, compare rich with lazy ones, and regress accuracy on dimensionality."""
    input:
        trials=expand(rules.experiment_trials.output[0], seed=range(EXPERIMENT["seeds"])),
        learning=own_files("learning.tsv"),
        geometry=own_files("geometry.tsv"),
    output:
        **{name: OWN / path for entry in OWN_ENTRIES for name, path in entry["tables"].items()},
    log:
        OWN / "logs/tables.log",
    benchmark:
        OWN / "benchmarks/experiment_tables.txt"
    conda:
        "../../envs/statistics.yaml"
    resources:
        **needs(seconds=20, megabytes=400),
    params:
        code=code_of("experiment/tables.py"),
        networks=OWN_NETWORKS,
        factors=EXPERIMENT["factors"],
    script:
        "../scripts/experiment/tables.py"
