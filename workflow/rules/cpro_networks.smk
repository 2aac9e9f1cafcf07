# Study 1: train networks on the C-PRO task, and measure their hidden states.

from taskgeom.cpro.sweeps import MEASURES, Analysis, own_networks

TRAINED = [*SWEEPS.values(), *VARIANTS.values(), *SHORT_RUNS.values(), *PRACTICE.values()]
RECIPES = {sweep.recipe.name: sweep.recipe for sweep in TRAINED}
ANALYSES = {
    analysis.suffix: analysis
    for sweep in SWEEPS.values()
    for analysis in (Analysis.of(sweep.settings, measure) for measure in MEASURES)
}
NETWORK = "{recipe}/scale-{scale}_seed-{seed}"
NETWORKS = RESULTS / "cpro/networks"


wildcard_constraints:
    recipe=one_of(RECIPES),
    scale=r"[0-9.e+-]+",
    seed=r"\d+",
    analysis_suffix=one_of(ANALYSES),


if not ENSEMBLES:

    rule cpro_train:
        """Train one network on one core."""
        output:
            weights=[NETWORKS / NETWORK / "weights.pt"],
            learning=[NETWORKS / NETWORK / "learning.tsv"],
        log:
            LOGS / f"cpro_train/{NETWORK}.log",
        group:
            "training"
        conda:
            "../../envs/networks.yaml"
        threads: 1
        resources:
            **needs(
                seconds=lambda wildcards: training_seconds(RECIPES[wildcards.recipe]),
                megabytes=by_units(460, 30),
            ),
        params:
            seed=config["seed"],
            recipe=recipe_of,
            networks=lambda wildcards: [(float(wildcards.scale), int(wildcards.seed))],
            evaluate_every=CPRO["evaluate_every"],
            device=None,
        script:
            "../scripts/cpro/train.py"

else:
    for sweep, networks in own_networks(TRAINED):

        rule:
            """Train at once all networks of a sweep that no earlier sweep has."""
            name:
                f"cpro_train_ensemble_{sweep.name}"
            output:
                weights=network_files(sweep.recipe, networks, "weights.pt"),
                learning=network_files(sweep.recipe, networks, "learning.tsv"),
            log:
                LOGS / f"cpro_train/{sweep.name}.log",
            conda:
                f"../../envs/{'cuda' if config['device'] == 'cuda' else 'networks'}.yaml"
            threads: 1
            resources:
                **ensemble_needs(sweep.recipe, len(networks)),
            params:
                seed=config["seed"],
                recipe=sweep.recipe.params,
                networks=networks,
                evaluate_every=CPRO["evaluate_every"],
                device=config["device"],
            script:
                "../scripts/cpro/train.py"


rule cpro_states:
    """Record a network's hidden states on every trial."""
    input:
        weights=NETWORKS / NETWORK / "weights.pt",
    output:
        temp(NETWORKS / NETWORK / "states.npy"),
    log:
        LOGS / f"cpro_states/{NETWORK}.log",
    group:
        "states"
    conda:
        "../../envs/networks.yaml"
    threads: 1
    resources:
        **needs(seconds=by_units(2, 2), megabytes=by_units(290, 90)),
    params:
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
            states=rules.cpro_states.output[0],
        output:
            NETWORKS / NETWORK / f"{measure}{{analysis_suffix}}.tsv",
        log:
            LOGS / f"cpro_{measure}/{NETWORK}{{analysis_suffix}}.log",
        priority: 1  # so that hidden states do not pile up
        group:
            "states"
        conda:
            "../../envs/tables.yaml"
        threads: 1
        resources:
            **needs(seconds=by_units(2, 3, power=2), megabytes=by_units(110, 120)),
        params:
            seed=config["seed"],
            recipe=recipe_of,
            measure=measure,
            analysis=lambda wildcards: ANALYSES[wildcards.analysis_suffix]._asdict(),
        script:
            "../scripts/cpro/measure.py"
