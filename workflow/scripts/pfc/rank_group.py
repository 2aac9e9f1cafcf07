import job

from taskgeom.io.results import inherit, read_tables, write_table
from taskgeom.pfc.bold.rank import FACTORS, participant_ranks, rank_anova
from taskgeom.pfc.bold.scans import of_included
from taskgeom.stats.group import describe

ranks = read_tables(of_included(snakemake.input))
participants = participant_ranks(ranks)

write_table(inherit(participants, ranks), snakemake.output.participants)
write_table(inherit(describe(participants, ["roi", *FACTORS]), ranks), snakemake.output.summary)
write_table(inherit(rank_anova(participants), ranks), snakemake.output.anova)
