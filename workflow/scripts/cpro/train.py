import torch

from taskgeom.cpro.network import initialise
from taskgeom.cpro.training import train
from taskgeom.logs import log_to
from taskgeom.seeds import stream
from taskgeom.tables import read_table, write_table

log_to(snakemake.log[0])
settings = snakemake.params
scale, seed = float(snakemake.wildcards.scale), int(snakemake.wildcards.seed)

# The stream leaves out the scale, which pairs networks of one seed across scales.
network = initialise(settings.units, scale, stream(settings.seed, "network", seed))
trials = read_table(snakemake.input.trials)
curve = train(network, trials, settings.epochs, settings.learning_rate, settings.evaluate_every)

torch.save(network.state_dict(), snakemake.output.weights)
write_table(curve.assign(scale=scale, seed=seed), snakemake.output.learning)
