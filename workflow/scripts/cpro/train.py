from pathlib import Path

from taskgeom.cpro.network import schedule_of, starting_network, task_of
from taskgeom.cpro.recipe import Recipe
from taskgeom.io.results import write_table
from taskgeom.logs import log_to
from taskgeom.networks.rnn import save_network
from taskgeom.networks.training import Checkpoint, train

log_to(snakemake.log[0])
params, output = snakemake.params, snakemake.output
recipe = Recipe.of(params.recipe)

networks = {
    f"scale {scale:g}, seed {seed}": starting_network(recipe, scale, seed, params.seed)
    for scale, seed in params.networks
}
# Not an output, or Snakemake would delete it after a kill.
checkpoint = Checkpoint(Path(output.weights[0]).with_name("checkpoint.pt"), key=repr(list(params)))
task, schedule = (
    task_of(recipe, params.seed),
    schedule_of(recipe, params.settings["evaluate_every"]),
)
curves = train(networks, task, schedule, checkpoint, params.device)

for name, weights, learning in zip(networks, output.weights, output.learning, strict=True):
    save_network(networks[name], weights)
    write_table(curves[name], learning)
checkpoint.remove()
