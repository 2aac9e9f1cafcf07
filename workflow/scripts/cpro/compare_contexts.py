from taskgeom.cpro.statistics import compare_contexts
from taskgeom.io.results import read_table, write_table
from taskgeom.logs import log_to
from taskgeom.regimes.statistics import summarise

log_to(snakemake.log[0])
accuracy = read_table(snakemake.input[0])

write_table(summarise(accuracy), snakemake.output.summary)
write_table(compare_contexts(accuracy), snakemake.output.tests)
