# Study 1: train networks on the C-PRO task, and measure their hidden states.
# The Snakefile includes this after every file that adds sweeps.

ANALYSES = {
    analysis.suffix: analysis
    for sweep in SWEEPS.values()
    for analysis in (Analysis.of(sweep.settings, measure) for measure in MEASURES)
}
TRAINING = {"version": TRAINING_VERSION, "evaluate_every": CPRO["evaluate_every"]}


wildcard_constraints:
    sweep=one_of(FOLDERS),
    recipe=one_of(RECIPES),
    scale=r"[0-9.e+-]+",
    seed=r"\d+",
    analysis_suffix=one_of(ANALYSES),


rule weights:
    """Train the networks of every target, and do nothing else."""
    input:
        [network_files(sweep.recipe, sweep.networks(), "weights.pt") for sweep in FOLDERS.values()],


if not ENSEMBLES:

    rule cpro_train:
        """Train one network on one core."""
        output:
            weights=[WEIGHTS],
            learning=[NETWORKS / NETWORK / "learning.tsv"],
        log:
            LOGS / f"cpro_train/{NETWORK}.log",
        benchmark:
            BENCHMARKS / f"cpro_train/{NETWORK}.txt"
        group:
            "training"
        conda:
            "../../envs/networks.yaml"
        resources:
            **needs(
                seconds=lambda wildcards: training_seconds(RECIPES[wildcards.recipe]),
                megabytes=by_units(460, 30),
            ),
        params:
            seed=config["seed"],
            runs=lambda wildcards: [
                (recipe_of(wildcards), [(float(wildcards.scale), int(wildcards.seed))])
            ],
            settings=TRAINING,
            device=None,
        script:
            "../scripts/cpro/train.py"

else:
    for sweep, networks in new_networks(FOLDERS.values()):

        rule:
            """Train at once all networks of a sweep that no earlier sweep has."""
            name:
                f"cpro_train_ensemble_{sweep.name}"
            output:
                weights=network_files(sweep.recipe, networks, "weights.pt"),
                learning=network_files(sweep.recipe, networks, "learning.tsv"),
            log:
                LOGS / f"cpro_train/{sweep.name}.log",
            benchmark:
                BENCHMARKS / f"cpro_train/{sweep.name}.txt"
            conda:
                f"../../envs/{'cuda' if config['device'] == 'cuda' else 'networks'}.yaml"
            resources:
                **ensemble_needs(sweep.recipe, len(networks)),
            params:
                seed=config["seed"],
                runs=[(sweep.recipe.params, networks)],
                settings=TRAINING,
                device=config["device"],
            script:
                "../scripts/cpro/train.py"


rule cpro_states:
    """Record a network's hidden states on every trial."""
    input:
        weights=WEIGHTS,
    output:
        temp(STATES),
    log:
        LOGS / f"cpro_states/{NETWORK}.log",
    benchmark:
        BENCHMARKS / f"cpro_states/{NETWORK}.txt"
    group:
        "states"
    conda:
        "../../envs/networks.yaml"
    resources:
        **needs(seconds=by_units(2, 2), megabytes=by_units(290, 90)),
    params:
        code=code_of("cpro/states.py"),
        seed=config["seed"],
        recipe=recipe_of,
    script:
        "../scripts/cpro/states.py"


for measure in MEASURES:

    rule:
        """Take one measure of a network's hidden states over time."""
        name:
            f"cpro_{measure}"
        input:
            states=STATES,
        output:
            NETWORKS / NETWORK / f"{measure}{{analysis_suffix}}.tsv",
        log:
            LOGS / f"cpro_{measure}/{NETWORK}{{analysis_suffix}}.log",
        benchmark:
            BENCHMARKS / f"cpro_{measure}/{NETWORK}{{analysis_suffix}}.txt"
        priority: 1  # so that hidden states do not pile up
        group:
            "states"
        conda:
            "../../envs/tables.yaml"
        resources:
            **needs(seconds=by_units(2, 3, power=2), megabytes=by_units(110, 120)),
        params:
            code=code_of("cpro/measure.py"),
            seed=config["seed"],
            recipe=recipe_of,
            measure=measure,
            analysis=lambda wildcards: ANALYSES[wildcards.analysis_suffix],
        script:
            "../scripts/cpro/measure.py"


if CPRO["one_job_per_seed"]:

    include: "cpro_batches.smk"
