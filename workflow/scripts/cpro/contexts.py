from taskgeom.cpro.network import held_out_accuracy, trained_network
from taskgeom.cpro.recipe import Recipe
from taskgeom.io.results import write_table
from taskgeom.logs import log_to
from taskgeom.regimes.population import gather

log_to(snakemake.log[0])
params = snakemake.params
recipe = Recipe.of(params.recipe)
tables = (
    held_out_accuracy(trained_network(path, recipe, seed, params.seed), recipe)
    for (_, seed), path in zip(params.networks, snakemake.input, strict=True)
)
write_table(gather(params.sweep, params.networks, tables), snakemake.output[0])
