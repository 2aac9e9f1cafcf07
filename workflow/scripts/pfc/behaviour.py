import job

from taskgeom.provenance import inherit
from taskgeom.tables import read_table, write_table
from taskgeom.twostage.measures import score_participants
from taskgeom.twostage.statistics import uncertainty_effects
from taskgeom.twostage.task import value_differences

trials = read_table(snakemake.input.trials)
scores = score_participants(trials)

write_table(inherit(scores, trials), snakemake.output.scores)
write_table(inherit(uncertainty_effects(scores), trials), snakemake.output.effects)
write_table(value_differences(), snakemake.output.action_values)
