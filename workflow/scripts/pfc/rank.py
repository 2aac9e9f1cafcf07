import job

from taskgeom.fmri.coverage import load_scan
from taskgeom.fmri.included import included
from taskgeom.fmri.rank import condition_ranks
from taskgeom.seeds import stream
from taskgeom.tables import write_table

settings, files, subject = snakemake.params, snakemake.input, snakemake.wildcards.subject
job.skip_unless(included(files.trials, [subject]))
scan = load_scan(files.series, files.trials, subject, settings.tr, settings.lag)
ranks = condition_ranks(scan, settings.equalise, stream(settings.seed, "rank", subject))
write_table(ranks, snakemake.output[0])
