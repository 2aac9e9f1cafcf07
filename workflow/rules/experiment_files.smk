# An experiment's settings, and the names and costs of its files.

from itertools import product

from taskgeom.networks.own_code import file_and_name
from taskgeom.pipeline.experiment import NO_TASK
from taskgeom.regimes.training import Training

EXPERIMENT = config["experiment"]
OWN = RESULTS / OWN_TASK
OWN_NETWORK = "scale-{scale}_seed-{seed}"
OWN_NETWORKS = [*product(sorted(EXPERIMENT["scales"]), range(EXPERIMENT["seeds"]))]
OWN_TRAINING = pick(EXPERIMENT, *Training._fields, "batch_size", "order", "checkpoints")
OWN_FIGURES = add_figures("experiment")
if not {*EXPERIMENT["checkpoints"]} - {EXPERIMENT["epochs"]}:
    OWN_FIGURES.remove("experiment_training")
OWN_ENTRIES = report_entries(OWN_FIGURES)
OWN_ENTRIES[0]["tables"]["summary"] = table_path("summary")


def task_file(_):
    if EXPERIMENT["task"] == "none":
        refuse(NO_TASK)
    return Path(file_and_name(EXPERIMENT["task"])[0])


def own_files(file):
    return [
        OWN / "networks" / OWN_NETWORK.format(scale=scale, seed=seed) / file
        for scale, seed in OWN_NETWORKS
    ]


def own_needs(passes):
    """The costs of a job that sends every trial through the network so many times."""
    # A cluster's node does not try the task out, and has its resources from the main process.
    states = (TASK_STEPS or 0) * EXPERIMENT["units"]
    seconds = passes * states * max(EXPERIMENT["units"], 128) * 1e-10
    kind = 1 if EXPERIMENT["network"] == "rnn" else 10
    return needs(seconds=30 + kind * seconds, megabytes=500 + states * 2e-5)
