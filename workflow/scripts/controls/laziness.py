from taskgeom.cpro.controls.measures import KERNEL_TRIALS, laziness
from taskgeom.cpro.controls.statistics import summarise_laziness
from taskgeom.cpro.network import starting_network, trained_network
from taskgeom.cpro.recipe import Recipe
from taskgeom.cpro.task import encode, make_trials
from taskgeom.io.results import write_table
from taskgeom.logs import log_to
from taskgeom.regimes.population import gather
from taskgeom.seeds import stream

log_to(snakemake.log[0])
params, recipe = snakemake.params, Recipe.of(snakemake.params.recipe)
trials = make_trials().sample(KERNEL_TRIALS, random_state=stream(params.seed, "kernel"))
inputs, tables = encode(trials, recipe.context), []
for (scale, seed), path in zip(params.networks, snakemake.input, strict=True):
    start = starting_network(recipe, scale, seed, params.seed)
    tables.append(laziness(start, trained_network(path, recipe, seed, params.seed), inputs))

write_table(summarise_laziness(gather("main", params.networks, tables)), snakemake.output[0])
