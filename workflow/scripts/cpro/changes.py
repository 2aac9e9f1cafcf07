import job

from taskgeom.cpro.statistics import changes
from taskgeom.io.results import read_table, write_table

write_table(changes(read_table(snakemake.input[0])), snakemake.output[0])
