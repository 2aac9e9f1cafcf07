import job

from taskgeom.cpro.dynamics import changes
from taskgeom.tables import read_table, write_table

write_table(changes(read_table(snakemake.input[0])), snakemake.output[0])
