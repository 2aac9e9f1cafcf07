import job

from taskgeom.controls.slopes import slopes
from taskgeom.tables import read_table, write_table

files = snakemake.input
table = slopes(read_table(files.dimensionality), read_table(files.accuracy))
write_table(table, snakemake.output[0])
