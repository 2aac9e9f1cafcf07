import torch

from taskgeom.experiment.measures import measure_network
from taskgeom.experiment.networks import starting_network, states_over_training
from taskgeom.experiment.trials import Trials
from taskgeom.io.results import write_table
from taskgeom.logs import log_to

log_to(snakemake.log[0])
params, trials = snakemake.params, Trials.load(snakemake.input.trials)
network = starting_network(trials, params.training, 1.0, int(snakemake.wildcards.seed), params.seed)
weights = torch.load(snakemake.input.weights, weights_only=True)
states = states_over_training(network, weights, trials)
write_table(measure_network(states, trials, **params.analysis), snakemake.output[0])
