from taskgeom.calibration.pool import simulate_pool
from taskgeom.logs import log_to
from taskgeom.tables import read_table, write_table

log_to(snakemake.log[0])
params, subject = snakemake.params, snakemake.wildcards.subject
trials = read_table(snakemake.input.trials).query("subject == @subject")
pool = simulate_pool(trials, params.settings, params.tr, params.lag, params.c, params.seed)
write_table(pool, snakemake.output[0])
