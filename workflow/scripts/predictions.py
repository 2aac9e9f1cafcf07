from taskgeom.io.results import read_table, write_table
from taskgeom.logs import log_to
from taskgeom.report.verdicts import judge_groups
from taskgeom.resources import read_yaml

log_to(snakemake.log[0])
predictions = read_yaml(snakemake.input.predictions)
tables = dict(zip(snakemake.params.tables, map(read_table, snakemake.input.tables), strict=True))
write_table(judge_groups(predictions["statements"], tables, predictions["by"]), snakemake.output[0])
