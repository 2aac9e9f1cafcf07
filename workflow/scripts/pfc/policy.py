import job

from taskgeom.io.results import read_table, write_table
from taskgeom.pfc.policies.measures import measure_policy

family, seed, params = snakemake.wildcards.family, int(snakemake.wildcards.seed), snakemake.params
table = measure_policy(family, seed, params.updates, read_table(snakemake.input[0]), params.seed)
write_table(table.assign(family=family, seed=seed), snakemake.output[0])
