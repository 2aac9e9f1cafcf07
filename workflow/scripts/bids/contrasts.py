from pathlib import Path

from taskgeom.analysis.group import contrasts, per_participant, read_groups
from taskgeom.io.results import inherit, read_table, read_tables, write_table
from taskgeom.logs import log_to

log_to(snakemake.log[0], echo="contrasts")
files, between = snakemake.input, snakemake.params.between
participants = read_table(files.participants)
conditions = per_participant(read_tables(files.conditions)) if files.conditions else None
subjects = participants["subject"].unique().tolist()
groups = read_groups(Path(files.groups), between, subjects) if between else None
write_table(inherit(contrasts(participants, conditions, groups), participants), snakemake.output[0])
