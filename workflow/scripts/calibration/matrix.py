import job

from taskgeom.calibration.matrix import rates
from taskgeom.io.results import read_tables, write_table

params = snakemake.params
write_table(rates(read_tables(snakemake.input), params.groups, params.seed), snakemake.output[0])
