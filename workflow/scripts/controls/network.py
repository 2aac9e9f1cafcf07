import pandas as pd

from taskgeom.cpro.controls.measures import (
    decoding_with_baselines,
    dimensionality_by_convention,
    network_geometry,
)
from taskgeom.cpro.network import starting_network, trained_network
from taskgeom.cpro.recipe import Recipe
from taskgeom.cpro.states import diverged
from taskgeom.cpro.task import encode, make_trials
from taskgeom.io.results import write_table
from taskgeom.logs import log_to
from taskgeom.networks.rnn import hidden_states
from taskgeom.seeds import stream

log_to(snakemake.log[0])
params, output = snakemake.params, snakemake.output
scale, seed = float(snakemake.wildcards.scale), int(snakemake.wildcards.seed)
recipe = Recipe.of(params.recipe)
trials = make_trials(recipe.held_out)
inputs = encode(trials, recipe.context)
states = hidden_states(trained_network(snakemake.input.weights, recipe, seed, params.seed), inputs)

if diverged(states):
    for path in output:
        write_table(pd.DataFrame(columns=["value"]), path)
else:
    start = starting_network(recipe, scale, seed, params.seed)
    rng = stream(params.seed, "controls", seed)  # the same for the two networks of a pair
    analysis, folds = params.analysis, int(rng.integers(2**63))
    write_table(
        decoding_with_baselines(states, hidden_states(start, inputs), trials, analysis, folds),
        output.decoding,
    )
    write_table(dimensionality_by_convention(states, trials), output.dimensionality)
    write_table(network_geometry(states, trials, params.settings["svm_c"], rng), output.geometry)
