from taskgeom.experiment.trials import make_trials
from taskgeom.logs import log_to

log_to(snakemake.log[0])
make_trials(snakemake.params.task, snakemake.params.seed).save(snakemake.output[0])
