import job

from taskgeom.io.results import inherit, read_tables, write_table
from taskgeom.pfc.bold.scans import of_included
from taskgeom.pfc.bold.statistics import group_tests, per_participant

measure = read_tables(of_included(snakemake.input))
participants = per_participant(measure)

write_table(inherit(participants, measure), snakemake.output.participants)
write_table(inherit(group_tests(participants), measure), snakemake.output.summary)
