from taskgeom.cpro.task import best_accuracies, make_trials, task_similarity
from taskgeom.io.results import write_table
from taskgeom.logs import log_to

log_to(snakemake.log[0])
trials = make_trials(snakemake.params.held_out, snakemake.params.training_contexts)

write_table(trials, snakemake.output.trials)
write_table(task_similarity(trials), snakemake.output.similarity)
write_table(best_accuracies(trials), snakemake.output.best)
