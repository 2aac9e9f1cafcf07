from taskgeom.experiment.trials import make_trials
from taskgeom.logs import log_to

log_to(snakemake.log[0])
params, draw = snakemake.params, int(snakemake.wildcards.seed)
make_trials(params.task, params.seed, draw).save(snakemake.output[0])
