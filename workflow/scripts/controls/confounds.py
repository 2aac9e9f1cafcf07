import job

from taskgeom.controls.audit import label_confounds, shared_volumes
from taskgeom.provenance import inherit
from taskgeom.tables import read_table, write_table

trials, params = read_table(snakemake.input.trials), snakemake.params

write_table(inherit(label_confounds(trials), trials), snakemake.output.confounds)
write_table(
    inherit(shared_volumes(trials, params.tr, params.lag), trials), snakemake.output.volumes
)
