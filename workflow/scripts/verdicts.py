from taskgeom.io.results import read_table, require_one_source, write_table
from taskgeom.logs import log_to
from taskgeom.report.claims import in_scope
from taskgeom.report.verdicts import CLAIMS, CONCLUSIONS, judge
from taskgeom.resources import read_yaml

log_to(snakemake.log[0])
params, files = snakemake.params, snakemake.input
claims = read_yaml(files.claims)
kind, listed = (
    (CONCLUSIONS, read_yaml(files.conclusions)) if files.conclusions else (CLAIMS, claims)
)
tables = dict(zip(params.tables, map(read_table, files.tables), strict=True))
require_one_source(tables)

verdicts = judge(in_scope(listed, params.scope), tables, claims, params.settings, kind)
write_table(verdicts, snakemake.output[0])
