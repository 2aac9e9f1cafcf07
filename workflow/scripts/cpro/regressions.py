from taskgeom.cpro.statistics import regressions
from taskgeom.logs import log_to
from taskgeom.tables import read_table, write_table

log_to(snakemake.log[0])
dimensionality, accuracy = (
    read_table(snakemake.input.dimensionality),
    read_table(snakemake.input.accuracy),
)
write_table(regressions(dimensionality, accuracy), snakemake.output[0])
