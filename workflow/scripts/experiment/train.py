from hashlib import sha256
from pathlib import Path

import torch

from taskgeom.experiment.networks import starting_network, train_network
from taskgeom.experiment.trials import Trials
from taskgeom.io.results import write_table
from taskgeom.logs import log_to
from taskgeom.networks.training import Checkpoint

log_to(snakemake.log[0])
params, trials = snakemake.params, Trials.load(snakemake.input.trials)
scale, seed = float(snakemake.wildcards.scale), int(snakemake.wildcards.seed)
digests = [sha256(array.tobytes()).hexdigest() for array in trials]
# Not an output, or Snakemake would delete it after a kill.
path = Path(snakemake.output.weights).with_name("checkpoint.pt")
checkpoint = Checkpoint(path, key=repr([*params, *digests]))

network = starting_network(trials, params.training, scale, seed, params.seed)
name = f"scale {scale:g}, seed {seed}"
weights, curves = train_network(network, name, trials, params.training, params.seed, checkpoint)
torch.save(weights, snakemake.output.weights)
write_table(curves, snakemake.output.learning)
checkpoint.remove()
