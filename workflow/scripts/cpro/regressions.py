from taskgeom.cpro.statistics import MODELS
from taskgeom.io.results import read_table, write_table
from taskgeom.logs import log_to
from taskgeom.regimes.population import gather
from taskgeom.regimes.statistics import regressions

log_to(snakemake.log[0])
params, tables = snakemake.params, map(read_table, snakemake.input.dimensionality)
dimensionality = gather(params.sweep, params.networks, tables).query("trials == 'all'")
fits = regressions(dimensionality, read_table(snakemake.input.accuracy), MODELS)

write_table(dimensionality, snakemake.output.networks)
write_table(fits, snakemake.output.fits)
