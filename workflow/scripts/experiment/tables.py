from statistics import fmean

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
chance = fmean(Trials.load(path).chance for path in files.trials)
tables = tabulate(curves, geometry, params.factors, chance)
for name, path in snakemake.output.items():
    write_table(tables[name], path)
