import job

import numpy as np

from taskgeom.cpro.network import load_network
from taskgeom.cpro.task import encode, make_trials
from taskgeom.networks.rnn import hidden_states

inputs = encode(make_trials(), snakemake.params.recipe["context"])
np.save(snakemake.output[0], hidden_states(load_network(snakemake.input.weights), inputs))
