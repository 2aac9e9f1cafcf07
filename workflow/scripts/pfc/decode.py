import job

from dataclasses import replace

from taskgeom.io.results import write_table
from taskgeom.pfc.bold.measures import analyse
from taskgeom.pfc.bold.scans import included, load_scan, shuffle_labels
from taskgeom.pfc.task import EVENTS, SUMMARY_EVENTS
from taskgeom.seeds import stream

settings, files = snakemake.params, snakemake.input
subject, analysis = snakemake.wildcards.subject, snakemake.wildcards.analysis
job.skip_unless(included(files.trials, [subject]))
scan = load_scan(files.series, files.trials, subject, settings.tr, settings.lag)
trials = shuffle_labels(scan.trials, stream(settings.seed, "shuffle", subject))
rng = stream(settings.seed, analysis, subject)
events = EVENTS if analysis == "decoding" else SUMMARY_EVENTS  # Figure 2 has time courses

table = analyse(analysis, scan, settings.rounds, settings.c, rng, events)
control = analyse(
    analysis, replace(scan, trials=trials), settings.shuffled, settings.c, rng, events
)
write_table(table.assign(shuffled=control["value"]), snakemake.output[0])
