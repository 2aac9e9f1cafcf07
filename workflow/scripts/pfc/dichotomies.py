import job

from taskgeom.io.results import write_table
from taskgeom.pfc.bold.measures import dichotomies

write_table(dichotomies(), snakemake.output[0])
