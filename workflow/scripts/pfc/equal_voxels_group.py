import job

from taskgeom.io.results import inherit, read_tables, write_table
from taskgeom.pfc.bold.scans import of_included
from taskgeom.pfc.bold.statistics import carriers_against_the_rest, per_participant

measure = read_tables(of_included(snakemake.input))
summary = carriers_against_the_rest(per_participant(measure))
write_table(inherit(summary.assign(voxels=measure["voxels"].min()), measure), snakemake.output[0])
