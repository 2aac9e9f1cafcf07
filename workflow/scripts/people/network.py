from pathlib import Path

import pandas as pd

from taskgeom.cpro.network import starting_network, trained_network
from taskgeom.cpro.people.networks import play, retrace
from taskgeom.cpro.people.scores import score
from taskgeom.cpro.recipe import Recipe
from taskgeom.io.results import write_table
from taskgeom.logs import log_to
from taskgeom.networks.training import Checkpoint

log_to(snakemake.log[0])
params, recipe = snakemake.params, Recipe.of(snakemake.params.recipe)
scale, seed = float(snakemake.wildcards.scale), int(snakemake.wildcards.seed)
network = trained_network(snakemake.input.weights, recipe, seed, params.seed)
if network.readout.weight.isnan().any():  # it diverged
    write_table(pd.DataFrame(columns=["value"]), snakemake.output[0])
else:
    start = starting_network(recipe, scale, seed, params.seed)
    early = recipe._replace(epochs=min(params.settings["epochs"], recipe.epochs))
    checkpoint = Checkpoint(Path(snakemake.output[0]).with_suffix(".pt"), key=repr(list(params)))
    learning = retrace(start, early, params.seed, checkpoint, params.device)
    write_table(pd.concat([score(play(network, recipe)), learning]), snakemake.output[0])
    checkpoint.remove()
