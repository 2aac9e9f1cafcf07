from functools import partial

import pandas as pd

from taskgeom.io.results import inherit, read_table, require_one_source, write_table
from taskgeom.logs import log_to
from taskgeom.pfc.bold.statistics import behaviour_correlations
from taskgeom.pfc.controls.bold import equivalences
from taskgeom.seeds import stream
from taskgeom.stats.correlation import robust_correlation

log_to(snakemake.log[0])
files, output = snakemake.input, snakemake.output
tables = {file: read_table(file) for file in files}
require_one_source(tables)
measures = pd.concat([tables[file] for file in files.measures], ignore_index=True)
codes = tables[files.codes]
means = [
    measures.query("event == 'mean' and target in ['goal', 'ccgp', 'within']"),
    codes.query("target in ['parallelism', 'ceiling']"),
]
statistic = partial(robust_correlation, rng=stream(snakemake.params.seed, "bootstrap"))
correlations = behaviour_correlations(measures, tables[files.scores], statistic)

write_table(inherit(equivalences(pd.concat(means)), measures), output.equivalence)
write_table(inherit(correlations, measures), output.correlations)
