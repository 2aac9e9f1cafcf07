from taskgeom.io.results import write_table
from taskgeom.logs import log_to
from taskgeom.pfc.bold.measures import dichotomies

log_to(snakemake.log[0])
write_table(dichotomies(), snakemake.output[0])
