from taskgeom.fmri.rank_statistics import FACTORS, participant_ranks, rank_anova
from taskgeom.logs import log_to
from taskgeom.provenance import inherit
from taskgeom.stats.group import describe
from taskgeom.tables import read_tables, write_table

log_to(snakemake.log[0])
ranks = read_tables(snakemake.input)
participants = participant_ranks(ranks)

write_table(inherit(participants, ranks), snakemake.output.participants)
write_table(inherit(describe(participants, ["roi", *FACTORS]), ranks), snakemake.output.summary)
write_table(inherit(rank_anova(participants), ranks), snakemake.output.anova)
