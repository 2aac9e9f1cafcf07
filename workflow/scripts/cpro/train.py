import job

from pathlib import Path

from taskgeom.cpro.checkpoint import Checkpoint
from taskgeom.cpro.network import save_network, starting_network
from taskgeom.cpro.recipe import Recipe
from taskgeom.cpro.training import train
from taskgeom.tables import write_table

params, output = snakemake.params, snakemake.output
recipe = Recipe.of(params.recipe)

networks = {
    f"scale {scale:g}, seed {seed}": starting_network(recipe, scale, seed, params.seed)
    for scale, seed in params.networks
}
# Not an output, or Snakemake would delete it after a kill.
checkpoint = Checkpoint(Path(output.weights[0]).with_name("checkpoint.pt"), key=repr(list(params)))
curves = train(networks, recipe, params.seed, params.evaluate_every, checkpoint, params.device)

for name, weights, learning in zip(networks, output.weights, output.learning, strict=True):
    save_network(networks[name], weights)
    write_table(curves[name], learning)
checkpoint.remove()
