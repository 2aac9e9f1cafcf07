import job

from taskgeom.cpro.measures import task_similarity
from taskgeom.cpro.task import best_accuracies, make_trials
from taskgeom.io.results import write_table

trials = make_trials(snakemake.params.held_out, snakemake.params.training_contexts)

write_table(trials, snakemake.output.trials)
write_table(task_similarity(trials), snakemake.output.similarity)
write_table(best_accuracies(trials), snakemake.output.best)
