from taskgeom.io.results import inherit, write_table
from taskgeom.logs import log_to
from taskgeom.pfc.bold.participants import read_included
from taskgeom.pfc.controls.bold import control_group
from taskgeom.seeds import stream

log_to(snakemake.log[0])
control, participants = snakemake.wildcards.control, read_included(snakemake.input)
summary = control_group(control, participants, stream(snakemake.params.seed, control))

write_table(participants, snakemake.output.participants)
write_table(inherit(summary, participants), snakemake.output.summary)
