import job

from taskgeom.fmri.cells import dichotomies
from taskgeom.tables import write_table

write_table(dichotomies(), snakemake.output[0])
