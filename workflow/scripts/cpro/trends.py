import job

from taskgeom.cpro.statistics import trends
from taskgeom.io.results import read_table, write_table

dimensionality = read_table(snakemake.input.dimensionality)
write_table(trends(dimensionality, read_table(snakemake.input.accuracy)), snakemake.output[0])
