import numpy as np

from taskgeom.cpro.network import trained_network
from taskgeom.cpro.recipe import Recipe
from taskgeom.cpro.task import encode, make_trials
from taskgeom.logs import log_to
from taskgeom.networks.rnn import hidden_states

log_to(snakemake.log[0])
recipe, seed = Recipe.of(snakemake.params.recipe), int(snakemake.wildcards.seed)
network = trained_network(snakemake.input.weights, recipe, seed, snakemake.params.seed)
np.save(snakemake.output[0], hidden_states(network, encode(make_trials(), recipe.context)))
