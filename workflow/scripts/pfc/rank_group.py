from taskgeom.io.results import inherit, write_table
from taskgeom.logs import log_to
from taskgeom.pfc.bold.participants import read_included
from taskgeom.pfc.bold.rank import FACTORS, participant_ranks, rank_anova
from taskgeom.stats.group import describe

log_to(snakemake.log[0])
ranks = read_included(snakemake.input)
participants = participant_ranks(ranks)

write_table(inherit(participants, ranks), snakemake.output.participants)
write_table(inherit(describe(participants, ["roi", *FACTORS]), ranks), snakemake.output.summary)
write_table(inherit(rank_anova(participants), ranks), snakemake.output.anova)
