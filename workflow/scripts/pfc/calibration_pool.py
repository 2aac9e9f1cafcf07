import job

from taskgeom.calibration.bold import simulate_pool
from taskgeom.io.results import write_table
from taskgeom.pfc.bold.scans import included, timed_trials

params, subject = snakemake.params, snakemake.wildcards.subject
job.skip_unless(included(snakemake.input.trials, [subject]))
trials = timed_trials(snakemake.input.trials, subject)
pool = simulate_pool(trials, params.settings, params.tr, params.lag, params.c, params.seed)
write_table(pool, snakemake.output[0])
