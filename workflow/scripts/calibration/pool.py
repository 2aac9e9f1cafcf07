import job

from taskgeom.calibration.pool import simulate_pool
from taskgeom.fmri.events import timed_trials
from taskgeom.fmri.included import included
from taskgeom.tables import write_table

params, subject = snakemake.params, snakemake.wildcards.subject
job.skip_unless(included(snakemake.input.trials, [subject]))
trials = timed_trials(snakemake.input.trials, subject)
pool = simulate_pool(trials, params.settings, params.tr, params.lag, params.c, params.seed)
write_table(pool, snakemake.output[0])
