from taskgeom.io.results import read_table, write_table
from taskgeom.logs import log_to
from taskgeom.regimes.population import final_scores, gather, summarise_accuracy, summarise_learning

log_to(snakemake.log[0])
params = snakemake.params
curves = gather(params.sweep, params.networks, map(read_table, snakemake.input))
final = final_scores(curves)

write_table(curves, snakemake.output.curves)
write_table(summarise_learning(curves), snakemake.output.learning)
write_table(final.assign(recipe=params.recipe), snakemake.output.networks)
write_table(summarise_accuracy(final, params.departures), snakemake.output.summary)
