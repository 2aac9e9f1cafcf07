from taskgeom.fmri.measures import analyse
from taskgeom.fmri.series import RoiSeries
from taskgeom.logs import log_to
from taskgeom.seeds import stream
from taskgeom.tables import read_table, write_table

log_to(snakemake.log[0])
settings = snakemake.params
subject, analysis = snakemake.wildcards.subject, snakemake.wildcards.analysis
trials = read_table(snakemake.input.trials).query("subject == @subject")
series = RoiSeries.load(snakemake.input.series)
rng = stream(settings.seed, analysis, subject)

table = analyse(
    analysis, series, trials, settings.tr, settings.lag, settings.rounds, settings.c, rng
)
write_table(table, snakemake.output[0])
