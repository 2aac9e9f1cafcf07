import job

from taskgeom.fmri.included import of_included
from taskgeom.fmri.statistics import behaviour_correlations
from taskgeom.provenance import inherit
from taskgeom.tables import read_table, read_tables, write_table

measure = read_tables(of_included(snakemake.input.measure))
table = behaviour_correlations(measure, read_table(snakemake.input.scores))
write_table(inherit(table, measure), snakemake.output[0])
