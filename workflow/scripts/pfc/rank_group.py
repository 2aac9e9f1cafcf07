import job

from taskgeom.fmri.included import of_included
from taskgeom.fmri.rank_statistics import FACTORS, participant_ranks, rank_anova
from taskgeom.provenance import inherit
from taskgeom.stats.group import describe
from taskgeom.tables import read_tables, write_table

ranks = read_tables(of_included(snakemake.input))
participants = participant_ranks(ranks)

write_table(inherit(participants, ranks), snakemake.output.participants)
write_table(inherit(describe(participants, ["roi", *FACTORS]), ranks), snakemake.output.summary)
write_table(inherit(rank_anova(participants), ranks), snakemake.output.anova)
