import job

import pandas as pd

from taskgeom.io.results import inherit, read_table, read_tables, write_table
from taskgeom.pfc.behaviour.scores import measure_correlations, player_means, under_specific_goals

participants = under_specific_goals(read_table(snakemake.input.scores)).assign(
    player="participants"
)
players = pd.concat([participants, read_tables(snakemake.input.agents)], ignore_index=True)

write_table(players, snakemake.output.players)
write_table(inherit(player_means(players), players), snakemake.output.means)
write_table(inherit(measure_correlations(players), players), snakemake.output.correlations)
