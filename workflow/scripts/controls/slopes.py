from taskgeom.cpro.statistics import MODELS
from taskgeom.io.results import read_table, write_table
from taskgeom.logs import log_to
from taskgeom.regimes.statistics import slopes

log_to(snakemake.log[0])
files = snakemake.input
table = slopes(read_table(files.dimensionality), read_table(files.accuracy), MODELS)
write_table(table, snakemake.output[0])
