import numpy as np

from taskgeom.cpro.network import hidden_states, load_network
from taskgeom.cpro.task import encode
from taskgeom.logs import log_to
from taskgeom.tables import read_table

log_to(snakemake.log[0])
inputs = encode(read_table(snakemake.input.trials))
np.save(snakemake.output[0], hidden_states(load_network(snakemake.input.weights), inputs))
