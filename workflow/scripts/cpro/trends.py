from taskgeom.cpro.dynamics import trends
from taskgeom.logs import log_to
from taskgeom.tables import read_table, write_table

log_to(snakemake.log[0])
dimensionality = read_table(snakemake.input.dimensionality)
write_table(trends(dimensionality, read_table(snakemake.input.accuracy)), snakemake.output[0])
