from taskgeom.fmri.cells import dichotomies
from taskgeom.logs import log_to
from taskgeom.tables import write_table

log_to(snakemake.log[0])
write_table(dichotomies(), snakemake.output[0])
