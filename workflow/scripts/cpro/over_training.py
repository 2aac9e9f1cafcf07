from itertools import islice

import pandas as pd

from taskgeom.io.results import read_table, write_table
from taskgeom.logs import log_to
from taskgeom.regimes.population import gather
from taskgeom.regimes.statistics import summarise

log_to(snakemake.log[0])
params, tables = snakemake.params, map(read_table, snakemake.input)
stages = [
    gather(params.sweep, params.networks, islice(tables, len(params.networks))).assign(epoch=epoch)
    for epoch in params.epochs
]
write_table(summarise(pd.concat(stages, ignore_index=True)), snakemake.output[0])
