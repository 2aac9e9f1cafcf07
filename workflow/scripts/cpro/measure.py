import numpy as np

from taskgeom.cpro.measures import measure_network
from taskgeom.cpro.recipe import Recipe
from taskgeom.cpro.task import make_trials
from taskgeom.io.results import write_table
from taskgeom.logs import log_to
from taskgeom.seeds import stream

log_to(snakemake.log[0])
params, states = snakemake.params, np.load(snakemake.input.states, mmap_mode="r")
trials = make_trials(Recipe.of(params.recipe).held_out)
# Networks that are compared in pairs get the same folds.
rng = stream(params.seed, "folds", snakemake.wildcards.seed)
table = measure_network(params.measure, states, trials, params.analysis, rng, params.get("decoded"))
write_table(table, snakemake.output[0])
