import job

import numpy as np
import pandas as pd

from taskgeom.cpro.measures import COLUMNS, under_analyses
from taskgeom.cpro.recipe import Recipe
from taskgeom.cpro.sweeps import Analysis
from taskgeom.cpro.task import make_trials
from taskgeom.io.results import write_table
from taskgeom.seeds import stream

params, states = snakemake.params, np.load(snakemake.input.states, mmap_mode="r")
if np.isnan(states[-1]).any():  # the network diverged
    table = pd.DataFrame(columns=COLUMNS)
else:
    table = under_analyses(
        snakemake.wildcards.measure,
        np.asarray(states),
        make_trials(Recipe.of(params.recipe).held_out),
        [Analysis(*values) for values in params.analyses],
        stream(params.seed, "folds", snakemake.wildcards.seed),
        params.decoded,
    )
write_table(table, snakemake.output[0])
