import job

from taskgeom.io.results import inherit, read_tables, write_table
from taskgeom.pfc.bold.scans import of_included
from taskgeom.pfc.controls.bold import control_group
from taskgeom.seeds import stream

control, participants = snakemake.wildcards.control, read_tables(of_included(snakemake.input))
summary = control_group(control, participants, stream(snakemake.params.seed, control))

write_table(participants, snakemake.output.participants)
write_table(inherit(summary, participants), snakemake.output.summary)
