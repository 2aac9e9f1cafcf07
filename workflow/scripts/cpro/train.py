from pathlib import Path

from taskgeom.cpro.network import train_together
from taskgeom.cpro.recipe import Recipe
from taskgeom.io.results import write_table
from taskgeom.logs import log_to
from taskgeom.networks.rnn import save_network
from taskgeom.networks.training import Checkpoint

log_to(snakemake.log[0])
params, checkpoints = snakemake.params, []
folders = [Path(weights).parent for weights in snakemake.output.weights]
for recipe, networks in params.runs:
    # Not an output, or Snakemake would delete it after a kill.
    checkpoint = Checkpoint(folders[0] / "checkpoint.pt", key=repr(list(params)))
    checkpoints.append(checkpoint)
    every = params.settings["evaluate_every"]
    trained = train_together(
        Recipe.of(recipe), networks, params.seed, every, checkpoint, params.device
    )
    for network, curves in trained:
        folder = folders.pop(0)
        save_network(network, folder / "weights.pt")
        write_table(curves, folder / "learning.tsv")
for checkpoint in checkpoints:
    checkpoint.remove()
