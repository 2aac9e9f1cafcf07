import numpy as np

from taskgeom.cpro.network import hidden_states, load_network
from taskgeom.cpro.task import encode, make_trials
from taskgeom.logs import log_to

log_to(snakemake.log[0])
inputs = encode(make_trials(), snakemake.params.recipe["context"])
np.save(snakemake.output[0], hidden_states(load_network(snakemake.input.weights), inputs))
