import job

from taskgeom.cpro.statistics import trends
from taskgeom.io.results import read_table, write_table
from taskgeom.seeds import stream

tables = read_table(snakemake.input.dimensionality), read_table(snakemake.input.accuracy)
write_table(trends(*tables, stream(snakemake.params.seed, "trends")), snakemake.output[0])
