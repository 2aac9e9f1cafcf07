from taskgeom.cpro.statistics import trends
from taskgeom.io.results import read_table, write_table
from taskgeom.logs import log_to
from taskgeom.seeds import stream

log_to(snakemake.log[0])
tables = read_table(snakemake.input.dimensionality), read_table(snakemake.input.accuracy)
write_table(trends(*tables, stream(snakemake.params.seed, "trends")), snakemake.output[0])
