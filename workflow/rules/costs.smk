# What a job asks of a scheduler. docs/running.md says how the rules' costs were measured.

from math import ceil

from taskgeom.pipeline.banner import training_seconds

# A cluster's core may be slower than that of docs/speed.md, and its disk slow to import from.
TIME_MARGIN, START_SECONDS = 3, 60
MEMORY_MARGIN, SNAKEMAKE_MEGABYTES = 1.5, 400


def needs(seconds, megabytes):
    """Add margins to a cost, or to a function of the wildcards. Each retry asks for double."""

    def scaled(cost, margin, extra, unit):
        def resource(wildcards, attempt):
            measured = cost(wildcards) if callable(cost) else cost
            return ceil((margin * measured + extra) / unit) * 2 ** (attempt - 1)

        return resource

    return {
        "runtime": scaled(seconds, TIME_MARGIN, START_SECONDS, 60),
        "mem_mb": scaled(megabytes, MEMORY_MARGIN, SNAKEMAKE_MEGABYTES, 1),
        "steps": 1,  # see profiles/slurm
    }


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


def image_megabytes(wildcards):
    """The size of a BIDS participant's files on disk."""
    return sum(file.stat().st_size for file in bids_inputs(wildcards)) / 1e6
