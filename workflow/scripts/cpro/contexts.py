import job

from taskgeom.cpro.network import held_out_accuracy, load_network
from taskgeom.cpro.population import gather
from taskgeom.cpro.recipe import Recipe
from taskgeom.io.results import write_table

params = snakemake.params
recipe = Recipe.of(params.recipe)
tables = (held_out_accuracy(load_network(path), recipe) for path in snakemake.input)
write_table(gather(params.sweep, params.networks, tables), snakemake.output[0])
