from taskgeom.cpro.similarity import task_similarity
from taskgeom.logs import log_to
from taskgeom.tables import read_table, write_table

log_to(snakemake.log[0])
write_table(task_similarity(read_table(snakemake.input.trials)), snakemake.output[0])
