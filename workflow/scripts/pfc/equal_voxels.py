import job

from taskgeom.io.results import write_table
from taskgeom.pfc.bold.measures import with_equal_voxels
from taskgeom.pfc.bold.scans import included, load_scan
from taskgeom.seeds import stream

settings, files, subject = snakemake.params, snakemake.input, snakemake.wildcards.subject
job.skip_unless(included(files.trials, [subject]))
scan = load_scan(files.series, files.trials, subject, settings.tr, settings.lag)
rng = stream(settings.seed, "equal voxels", subject)
write_table(with_equal_voxels(scan, settings.draws, settings.c, rng), snakemake.output[0])
