import job

from taskgeom.cpro.controls.statistics import slopes
from taskgeom.io.results import read_table, write_table

files = snakemake.input
table = slopes(read_table(files.dimensionality), read_table(files.accuracy))
write_table(table, snakemake.output[0])
