import numpy as np

from taskgeom.cpro.measures import decoding
from taskgeom.logs import log_to
from taskgeom.seeds import stream
from taskgeom.tables import read_table, write_table

log_to(snakemake.log[0])
states, trials = np.load(snakemake.input.states), read_table(snakemake.input.trials)
# Networks that are compared in pairs get the same folds.
rng = stream(snakemake.params.seed, "folds", snakemake.wildcards.seed)
table = decoding(states, trials, snakemake.params.folds, rng)
write_table(table.assign(**snakemake.wildcards), snakemake.output[0])
