import job

from taskgeom.io.results import write_table
from taskgeom.pfc.bold.scans import included, load_scan
from taskgeom.pfc.controls.bold import control_scan
from taskgeom.seeds import stream

settings, files = snakemake.params, snakemake.input
subject, control = snakemake.wildcards.subject, snakemake.wildcards.control
job.skip_unless(included(files.trials, [subject]))
scan = load_scan(files.series, files.trials, subject, settings.tr, settings.lag)
rng = stream(settings.seed, control, subject)

table = control_scan(control, scan, settings.permutations, settings.rounds, settings.c, rng)
write_table(table, snakemake.output[0])
