import job

from taskgeom.cpro.comparisons import compare, summarise
from taskgeom.cpro.population import gather
from taskgeom.tables import read_table, write_table

params = snakemake.params
measure = gather(params.sweep, params.networks, map(read_table, snakemake.input))

write_table(measure, snakemake.output.networks)
write_table(summarise(measure), snakemake.output.summary)
write_table(compare(measure), snakemake.output.tests)
