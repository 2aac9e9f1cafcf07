from itertools import islice

from taskgeom.cpro.controls.statistics import accuracy_gaps
from taskgeom.io.results import read_table, write_table
from taskgeom.logs import log_to
from taskgeom.regimes.population import final_scores, gather

log_to(snakemake.log[0])
networks, curves = snakemake.params.networks, map(read_table, snakemake.input)
variants = {
    name: final_scores(gather(name, networks, islice(curves, len(networks))))
    for name in snakemake.params.variants
}
write_table(accuracy_gaps(variants), snakemake.output[0])
