from taskgeom.analysis.group import group_tests, per_participant
from taskgeom.io.results import inherit, read_tables, write_table
from taskgeom.logs import log_to

log_to(snakemake.log[0], echo="group")
masks = read_tables(snakemake.input)
participants = per_participant(masks)

write_table(inherit(participants, masks), snakemake.output.participants)
write_table(inherit(group_tests(participants), masks), snakemake.output.summary)
