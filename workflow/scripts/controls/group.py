import job

from taskgeom.controls.bold import control_group
from taskgeom.fmri.included import of_included
from taskgeom.provenance import inherit
from taskgeom.seeds import stream
from taskgeom.tables import read_tables, write_table

control, participants = snakemake.wildcards.control, read_tables(of_included(snakemake.input))
summary = control_group(control, participants, stream(snakemake.params.seed, control))

write_table(participants, snakemake.output.participants)
write_table(inherit(summary, participants), snakemake.output.summary)
