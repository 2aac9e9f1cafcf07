from taskgeom.io.results import read_table, read_tables, write_table
from taskgeom.logs import log_to
from taskgeom.pfc.policies.statistics import blind_regret, summarise_policies
from taskgeom.seeds import stream

log_to(snakemake.log[0])
params, networks = snakemake.params, read_tables(snakemake.input.networks)
blind = blind_regret(read_table(snakemake.input.trials))
summary = summarise_policies(networks, blind, stream(params.seed, "bootstrap"))
protocol = "networks, not brains: {seeds} seeds, {updates} updates".format(**params.settings)

write_table(networks.assign(model="network"), snakemake.output.networks)
write_table(summary.assign(protocol=protocol), snakemake.output.summary)
