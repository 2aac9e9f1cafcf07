import job

from taskgeom.io.results import write_table
from taskgeom.pfc.bold.rank import condition_ranks
from taskgeom.pfc.bold.scans import included, load_scan
from taskgeom.seeds import stream

settings, files, subject = snakemake.params, snakemake.input, snakemake.wildcards.subject
job.skip_unless(included(files.trials, [subject]))
scan = load_scan(files.series, files.trials, subject, settings.tr, settings.lag)
ranks = condition_ranks(scan, settings.equalise, stream(settings.seed, "rank", subject))
write_table(ranks, snakemake.output[0])
