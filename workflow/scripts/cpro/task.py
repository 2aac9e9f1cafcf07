from taskgeom.cpro.task import make_trials
from taskgeom.logs import log_to
from taskgeom.tables import write_table

log_to(snakemake.log[0])
write_table(make_trials(), snakemake.output.trials)
