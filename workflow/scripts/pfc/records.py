from pathlib import Path

from taskgeom.logs import log_to
from taskgeom.tables import write_table
from taskgeom.twostage.cohort import select_cohort

log_to(snakemake.log[0])
settings = snakemake.params
participants, trials = select_cohort(
    Path(settings.folder), settings.max_same_choice, settings.min_optimality
)

write_table(participants, snakemake.output.participants)
write_table(trials, snakemake.output.trials)
