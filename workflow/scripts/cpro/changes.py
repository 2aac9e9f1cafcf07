from taskgeom.cpro.statistics import changes
from taskgeom.io.results import read_table, write_table
from taskgeom.logs import log_to

log_to(snakemake.log[0])
write_table(changes(read_table(snakemake.input[0])), snakemake.output[0])
