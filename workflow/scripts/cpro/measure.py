import job

from importlib import import_module

import numpy as np
import pandas as pd

from taskgeom.cpro.analysis import Analysis
from taskgeom.cpro.measures.common import COLUMNS
from taskgeom.cpro.recipe import Recipe
from taskgeom.cpro.task import make_trials
from taskgeom.seeds import stream
from taskgeom.tables import write_table

measure = import_module(f"taskgeom.cpro.measures.{snakemake.params.measure}").measure

params, states = snakemake.params, np.load(snakemake.input.states, mmap_mode="r")
if np.isnan(states[-1]).any():  # the network diverged
    table = pd.DataFrame(columns=COLUMNS)
else:
    # Networks that are compared in pairs get the same folds.
    rng = stream(params.seed, "folds", snakemake.wildcards.seed)
    trials = make_trials(Recipe.of(params.recipe).held_out)
    table = measure(np.asarray(states), trials, Analysis(**params.analysis), rng)
write_table(table, snakemake.output[0])
