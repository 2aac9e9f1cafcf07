from taskgeom.cpro.similarity import task_similarity
from taskgeom.cpro.task import make_trials
from taskgeom.logs import log_to
from taskgeom.tables import write_table

log_to(snakemake.log[0])
trials = make_trials(snakemake.params.held_out)

write_table(trials, snakemake.output.trials)
write_table(task_similarity(trials), snakemake.output.similarity)
