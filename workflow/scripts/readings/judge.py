from taskgeom.cpro.readings.search import judge_analyses
from taskgeom.io.results import read_table, write_table
from taskgeom.logs import log_to
from taskgeom.regimes.population import gather

log_to(snakemake.log[0])
params, files = snakemake.params, snakemake.input
measures = {
    name: gather(params.sweep, networks, map(read_table, files[name]))
    for name, networks in params.networks.items()
}
given = dict(zip(params.given, map(read_table, files.given), strict=True))

table = judge_analyses(
    params.claims, measures, given, params.settings, params.design, params.significance
)
write_table(table, snakemake.output[0])
