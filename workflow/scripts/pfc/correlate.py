import job

from taskgeom.fmri.statistics import behaviour_correlations
from taskgeom.provenance import inherit
from taskgeom.tables import read_table, read_tables, write_table

measure = read_tables(snakemake.input.measure)
table = behaviour_correlations(measure, read_table(snakemake.input.scores))
write_table(inherit(table, measure), snakemake.output[0])
