import job

from taskgeom.io.results import read_table, write_table
from taskgeom.report.verdicts import judge_groups
from taskgeom.resources import read_yaml

predictions = read_yaml(snakemake.input.predictions)[snakemake.wildcards.target]
tables = dict(zip(snakemake.params.tables, map(read_table, snakemake.input.tables), strict=True))
write_table(judge_groups(predictions["statements"], tables, predictions["by"]), snakemake.output[0])
