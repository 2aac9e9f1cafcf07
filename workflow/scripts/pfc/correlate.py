import job

from taskgeom.io.results import inherit, read_table, read_tables, write_table
from taskgeom.pfc.bold.scans import of_included
from taskgeom.pfc.bold.statistics import behaviour_correlations

measure = read_tables(of_included(snakemake.input.measure))
table = behaviour_correlations(measure, read_table(snakemake.input.scores))
write_table(inherit(table, measure), snakemake.output[0])
