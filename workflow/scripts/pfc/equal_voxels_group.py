from taskgeom.io.results import inherit, write_table
from taskgeom.logs import log_to
from taskgeom.pfc.bold.participants import read_included
from taskgeom.pfc.bold.statistics import carriers_against_the_rest, per_participant

log_to(snakemake.log[0])
measure = read_included(snakemake.input)
summary = carriers_against_the_rest(per_participant(measure))
write_table(inherit(summary.assign(voxels=measure["voxels"].min()), measure), snakemake.output[0])
