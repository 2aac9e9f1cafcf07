import pandas as pd

from taskgeom.analysis.ceiling import noise_ceiling
from taskgeom.analysis.group import group_tests, per_participant
from taskgeom.io.results import inherit, read_tables, write_table
from taskgeom.logs import log_to

log_to(snakemake.log[0], echo="group")
masks = read_tables(snakemake.input.geometry)
if files := snakemake.input.distances:
    masks = pd.concat([masks, noise_ceiling(read_tables(files))], ignore_index=True)
participants = per_participant(masks)

write_table(inherit(participants, masks), snakemake.output.participants)
write_table(inherit(group_tests(participants), masks), snakemake.output.summary)
