# Study 1: its sweeps, and the names of their networks' files.

from taskgeom.cpro.recipe import TRAINING_VERSION
from taskgeom.cpro.sweeps import MEASURES, Analysis, new_networks

PAPER = SWEEPS["main"]
NETWORK = "{recipe}/scale-{scale}_seed-{seed}"
NETWORKS = RESULTS / "cpro/networks"
WEIGHTS, STATES = NETWORKS / NETWORK / "weights.pt", NETWORKS / NETWORK / "states.npy"
ENSEMBLES = config["device"] == "cuda" or CPRO["ensemble"]
FOLDERS, RECIPES = {}, {}  # of all sweeps that can be trained


def add_sweeps(sweeps):
    """Take up some named sweeps, so that the rules can train them and make their tables."""
    FOLDERS.update({sweep.folder: sweep for sweep in sweeps.values()})
    RECIPES.update({stage.name: stage for sweep in sweeps.values() for stage in sweep.stages()})
    return sweeps


add_sweeps(SWEEPS)


def recipe_of(wildcards):
    return RECIPES[wildcards.recipe].params


def network_files(recipe, networks, file):
    return [
        NETWORKS / NETWORK.format(recipe=recipe.name, scale=scale, seed=seed) / file
        for scale, seed in networks
    ]


def member_file(member, file):
    return network_files(member.recipe, [(member.scale, member.seed)], file)[0]


def sweep_of(wildcards):
    return FOLDERS[wildcards.sweep]


def sweep_files(wildcards, file, ends=False):
    sweep = sweep_of(wildcards)
    return network_files(sweep.recipe, sweep.networks(ends), file)


def measure_files(wildcards, measure, ends=False):
    suffix = Analysis.of(sweep_of(wildcards).settings, measure).suffix
    return sweep_files(wildcards, f"{measure}{suffix}.tsv", ends)


def stage_files(wildcards):
    sweep, measure = sweep_of(wildcards), wildcards.measure
    if ENSEMBLES and sweep.stages()[1:]:
        refuse(
            "cpro.checkpoints needs networks that train one by one. Set device: cpu and cpro.ensemble: false."
        )
    file = f"{measure}{Analysis.of(sweep.settings, measure).suffix}.tsv"
    return [network_files(stage, sweep.networks(ends=True), file) for stage in sweep.stages()]


def by_units(fixed, at_128, power=1):
    """A cost that grows with the size of a job's network."""
    return lambda wildcards: fixed + at_128 * (RECIPES[wildcards.recipe].units / 128) ** power


def ensemble_needs(recipe, networks):
    """No GPU has been measured. A job that runs out of time goes on from its checkpoint."""
    on_cpu = config["device"] == "cpu"
    seconds = networks * training_seconds(recipe)
    resources = needs(4 * seconds if on_cpu else min(seconds, 3600), 4000)
    if not on_cpu:
        resources["gpu"] = 1
        if "gpu_partition" in config:
            resources["slurm_partition"] = config["gpu_partition"]
    return resources
