"""Study 1: train networks on the C-PRO task, and measure their hidden states."""

from taskgeom.cpro.analysis import MEASURES, Analysis
from taskgeom.pipeline.sweeps import own_networks

RECIPES = {sweep.recipe.name: sweep.recipe for sweep in SWEEPS.values()}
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


def recipe_of(wildcards):
    return RECIPES[wildcards.recipe]._asdict()


def network_files(recipe, networks, file):
    return [
        NETWORKS / NETWORK.format(recipe=recipe.name, scale=scale, seed=seed) / file
        for scale, seed in networks
    ]


if not ENSEMBLES:

    rule cpro_train:
        """Train one network on one core."""
        output:
            weights=[NETWORKS / NETWORK / "weights.pt"],
            learning=[NETWORKS / NETWORK / "learning.tsv"],
        params:
            seed=config["seed"],
            recipe=recipe_of,
            networks=lambda wildcards: [(float(wildcards.scale), int(wildcards.seed))],
            evaluate_every=CPRO["evaluate_every"],
            device=None,
        log:
            LOGS / f"cpro_train/{NETWORK}.log",
        conda:
            "../../envs/networks.yaml"
        script:
            "../scripts/cpro/train.py"

else:
    for sweep, networks in own_networks(SWEEPS.values()):

        rule:
            """Train at once all networks of a sweep that no earlier sweep has."""
            name:
                f"cpro_train_ensemble_{sweep.name}"
            output:
                weights=network_files(sweep.recipe, networks, "weights.pt"),
                learning=network_files(sweep.recipe, networks, "learning.tsv"),
            params:
                seed=config["seed"],
                recipe=sweep.recipe._asdict(),
                networks=networks,
                evaluate_every=CPRO["evaluate_every"],
                device=config["device"],
            resources:
                gpu=int(config["device"] == "cuda"),
            log:
                LOGS / f"cpro_train/{sweep.name}.log",
            conda:
                f"../../envs/{'cuda' if config['device'] == 'cuda' else 'networks'}.yaml"
            script:
                "../scripts/cpro/train.py"


rule cpro_states:
    """Record a network's hidden states on every trial."""
    input:
        weights=NETWORKS / NETWORK / "weights.pt",
    output:
        temp(NETWORKS / NETWORK / "states.npy"),
    params:
        recipe=recipe_of,
    log:
        LOGS / f"cpro_states/{NETWORK}.log",
    conda:
        "../../envs/networks.yaml"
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
        params:
            seed=config["seed"],
            recipe=recipe_of,
            measure=measure,
            analysis=lambda wildcards: ANALYSES[wildcards.analysis_suffix]._asdict(),
            measuring=fingerprint(PACKAGE / f"cpro/measures/{measure}.py"),
        priority: 1  # so that hidden states do not pile up
        log:
            LOGS / f"cpro_{measure}/{NETWORK}{{analysis_suffix}}.log",
        conda:
            "../../envs/analysis.yaml"
        script:
            "../scripts/cpro/measure.py"
