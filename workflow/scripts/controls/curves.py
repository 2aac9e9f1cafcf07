from taskgeom.cpro.controls.statistics import summarise_curves
from taskgeom.io.results import read_table, write_table
from taskgeom.logs import log_to
from taskgeom.regimes.population import gather

log_to(snakemake.log[0])
networks = gather("main", snakemake.params.networks, map(read_table, snakemake.input))
write_table(summarise_curves(networks), snakemake.output[0])
