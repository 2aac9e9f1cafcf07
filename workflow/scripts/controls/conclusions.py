import job

from taskgeom.claims import in_scope
from taskgeom.controls.conclusions import weigh
from taskgeom.resources import read_yaml
from taskgeom.tables import read_table, write_table

params, files = snakemake.params, snakemake.input
tables = dict(zip(params.tables, map(read_table, files.tables), strict=True))
conclusions = in_scope(read_yaml(files.conclusions), "all")
verdicts = weigh(conclusions, tables, read_yaml(files.claims)["protocol"], params.settings)
write_table(verdicts, snakemake.output[0])
