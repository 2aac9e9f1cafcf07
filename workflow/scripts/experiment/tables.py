from taskgeom.experiment.statistics import tabulate
from taskgeom.experiment.trials import Trials
from taskgeom.io.results import read_table, write_table
from taskgeom.logs import log_to
from taskgeom.regimes.population import gather

log_to(snakemake.log[0])
params, files = snakemake.params, snakemake.input
curves, geometry = (
    gather("experiment", params.networks, map(read_table, paths))
    for paths in (files.learning, files.geometry)
)
tables = tabulate(curves, geometry, params.factors, Trials.load(files.trials).chance)
for name, path in snakemake.output.items():
    write_table(tables[name], path)
