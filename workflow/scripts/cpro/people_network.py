import job

from pathlib import Path

import pandas as pd

from taskgeom.cpro.network import schedule_of, starting_network, trained_network
from taskgeom.cpro.people.networks import EVALUATIONS, learning_order, play, task_by_logic
from taskgeom.cpro.people.scores import score
from taskgeom.cpro.recipe import Recipe
from taskgeom.io.results import write_table
from taskgeom.networks.training import Checkpoint, train

params, recipe = snakemake.params, Recipe.of(snakemake.params.recipe)
scale, seed = float(snakemake.wildcards.scale), int(snakemake.wildcards.seed)
network = trained_network(snakemake.input.weights, recipe, seed, params.seed)
if network.readout.weight.isnan().any():  # it diverged
    write_table(pd.DataFrame(columns=["value"]), snakemake.output[0])
else:
    # The same start and the same batches retrace its first epochs, now scored rule by rule.
    again = {f"scale {scale:g}, seed {seed}": starting_network(recipe, scale, seed, params.seed)}
    early = recipe._replace(epochs=min(params.epochs, recipe.epochs))
    schedule = schedule_of(early, max(early.epochs // EVALUATIONS, 1))
    checkpoint = Checkpoint(Path(snakemake.output[0]).with_suffix(".pt"), key=repr(list(params)))
    task = task_by_logic(recipe, params.seed)
    (curves,) = train(again, task, schedule, checkpoint, params.device).values()
    table = pd.concat([score(play(network, recipe)), learning_order(curves)])
    write_table(table, snakemake.output[0])
    checkpoint.remove()
