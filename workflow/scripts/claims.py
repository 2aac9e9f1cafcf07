from pathlib import Path

from taskgeom.claims import judge
from taskgeom.logs import log_to
from taskgeom.resources import read_yaml
from taskgeom.tables import read_table, write_table

log_to(snakemake.log[0])
tables = {Path(path).stem: read_table(path) for path in snakemake.input.tables}
verdicts = judge(read_yaml(snakemake.input.claims), tables, snakemake.params.settings)
write_table(verdicts, snakemake.output[0])
