import job

from taskgeom.fmri.included import of_included
from taskgeom.fmri.statistics import group_tests, per_participant
from taskgeom.provenance import inherit
from taskgeom.tables import read_tables, write_table

measure = read_tables(of_included(snakemake.input))
participants = per_participant(measure)

write_table(inherit(participants, measure), snakemake.output.participants)
write_table(inherit(group_tests(participants), measure), snakemake.output.summary)
