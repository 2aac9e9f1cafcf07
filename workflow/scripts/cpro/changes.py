from taskgeom.cpro.dynamics import changes
from taskgeom.logs import log_to
from taskgeom.tables import read_table, write_table

log_to(snakemake.log[0])
write_table(changes(read_table(snakemake.input[0])), snakemake.output[0])
