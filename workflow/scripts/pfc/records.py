from pathlib import Path

from taskgeom.io.results import write_table
from taskgeom.logs import log_to
from taskgeom.pfc.behaviour.cohort import select_cohort

log_to(snakemake.log[0])
source = Path(snakemake.params.folder or snakemake.input[0])
participants, trials = select_cohort(source, **snakemake.params.exclusions)

write_table(participants, snakemake.output.participants)
write_table(trials, snakemake.output.trials)
