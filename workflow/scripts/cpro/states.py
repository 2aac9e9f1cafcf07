import numpy as np

from taskgeom.cpro.network import record_states
from taskgeom.cpro.recipe import Recipe
from taskgeom.logs import log_to

log_to(snakemake.log[0])
recipe, seed = Recipe.of(snakemake.params.recipe), int(snakemake.wildcards.seed)
np.save(snakemake.output[0], record_states(snakemake.input[0], recipe, seed, snakemake.params.seed))
