import job

from taskgeom.claims import in_scope
from taskgeom.resources import read_yaml
from taskgeom.tables import read_table, write_table
from taskgeom.verdicts import judge

params, claims = snakemake.params, read_yaml(snakemake.input.claims)
tables = dict(zip(params.tables, map(read_table, snakemake.input.tables), strict=True))
verdicts = judge(in_scope(claims, params.scope), tables, claims["protocol"], params.settings)
write_table(verdicts, snakemake.output[0])
