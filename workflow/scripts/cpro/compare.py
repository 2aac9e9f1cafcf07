from taskgeom.cpro.statistics import compare
from taskgeom.io.results import read_table, write_table
from taskgeom.logs import log_to
from taskgeom.regimes.population import gather
from taskgeom.regimes.statistics import summarise

log_to(snakemake.log[0])
params = snakemake.params
measure = gather(params.sweep, params.networks, map(read_table, snakemake.input))

write_table(measure, snakemake.output.networks)
write_table(summarise(measure), snakemake.output.summary)
write_table(compare(measure), snakemake.output.tests)
