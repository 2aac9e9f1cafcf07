from taskgeom.io.results import inherit, read_table, require_one_source, write_table
from taskgeom.logs import log_to
from taskgeom.pfc.bold.participants import read_included
from taskgeom.pfc.bold.statistics import behaviour_correlations

log_to(snakemake.log[0])
measure = read_included(snakemake.input.measure)
scores = read_table(snakemake.input.scores)
require_one_source({"the measure": measure, "the scores": scores})
table = behaviour_correlations(measure, scores)
write_table(inherit(table, measure), snakemake.output[0])
