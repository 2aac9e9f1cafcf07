from taskgeom.io.results import inherit, read_table, write_table
from taskgeom.logs import log_to
from taskgeom.pfc.controls.bold import label_confounds, shared_volumes

log_to(snakemake.log[0])
trials, params = read_table(snakemake.input.trials), snakemake.params

write_table(inherit(label_confounds(trials), trials), snakemake.output.confounds)
write_table(inherit(shared_volumes(trials, **params.timing), trials), snakemake.output.volumes)
