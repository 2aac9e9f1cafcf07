import job

from pathlib import Path

from taskgeom.io.results import write_table
from taskgeom.pfc.behaviour.cohort import select_cohort

settings = snakemake.params
participants, trials = select_cohort(
    Path(settings.folder), settings.max_same_choice, settings.min_optimality
)

write_table(participants, snakemake.output.participants)
write_table(trials, snakemake.output.trials)
