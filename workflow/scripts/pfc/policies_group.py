import job

from taskgeom.io.results import read_table, read_tables, write_table
from taskgeom.pfc.policies.statistics import blind_regret, summarise_policies
from taskgeom.seeds import stream

params, networks = snakemake.params, read_tables(snakemake.input.networks)
blind = blind_regret(read_table(snakemake.input.trials))
summary = summarise_policies(networks, blind, stream(params.seed, "bootstrap"))
protocol = f"networks, not brains: {params.seeds} seeds, {params.updates} updates"

write_table(networks.assign(model="network"), snakemake.output.networks)
write_table(summary.assign(protocol=protocol), snakemake.output.summary)
