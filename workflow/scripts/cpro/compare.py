from taskgeom.cpro.statistics import compare, summarise, with_regimes
from taskgeom.logs import log_to
from taskgeom.tables import read_tables, write_table

log_to(snakemake.log[0])
measure = with_regimes(read_tables(snakemake.input))

write_table(measure, snakemake.output.networks)
write_table(summarise(measure), snakemake.output.summary)
write_table(compare(measure), snakemake.output.tests)
