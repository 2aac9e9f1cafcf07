import pandas as pd

from taskgeom.io.results import inherit, read_table, require_one_source, write_table
from taskgeom.logs import log_to
from taskgeom.pfc.behaviour.scores import under_specific_goals
from taskgeom.pfc.behaviour.statistics import measure_correlations, player_means

log_to(snakemake.log[0])
files = snakemake.input
tables = {file: read_table(file) for file in files}
require_one_source(tables)
participants = under_specific_goals(tables[files.scores]).assign(player="participants")
players = pd.concat([participants, *(tables[file] for file in files.agents)], ignore_index=True)

write_table(players, snakemake.output.players)
write_table(inherit(player_means(players), players), snakemake.output.means)
write_table(inherit(measure_correlations(players), players), snakemake.output.correlations)
