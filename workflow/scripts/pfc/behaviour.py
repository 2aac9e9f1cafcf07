from taskgeom.io.results import inherit, read_table, write_table
from taskgeom.logs import log_to
from taskgeom.pfc.behaviour.scores import score_participants
from taskgeom.pfc.behaviour.statistics import uncertainty_effects
from taskgeom.pfc.task import value_differences

log_to(snakemake.log[0])
trials = read_table(snakemake.input.trials)
scores = score_participants(trials)

write_table(inherit(scores, trials), snakemake.output.scores)
write_table(inherit(uncertainty_effects(scores), trials), snakemake.output.effects)
write_table(value_differences(), snakemake.output.action_values)
