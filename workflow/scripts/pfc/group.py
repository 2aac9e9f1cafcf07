from taskgeom.io.results import inherit, write_table
from taskgeom.logs import log_to
from taskgeom.pfc.bold.participants import read_included
from taskgeom.pfc.bold.statistics import group_tests, per_participant

log_to(snakemake.log[0])
measure = read_included(snakemake.input)
participants = per_participant(measure)

write_table(inherit(participants, measure), snakemake.output.participants)
write_table(inherit(group_tests(participants), measure), snakemake.output.summary)
