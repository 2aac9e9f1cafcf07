import numpy as np

from taskgeom.cpro.measures import dimensionality
from taskgeom.logs import log_to
from taskgeom.tables import read_table, write_table

log_to(snakemake.log[0])
table = dimensionality(np.load(snakemake.input.states), read_table(snakemake.input.trials))
write_table(table.assign(**snakemake.wildcards), snakemake.output[0])
