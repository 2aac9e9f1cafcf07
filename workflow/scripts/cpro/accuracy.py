from taskgeom.cpro.statistics import with_regimes
from taskgeom.logs import log_to
from taskgeom.stats.group import describe
from taskgeom.tables import read_tables, write_table

log_to(snakemake.log[0])
learning = with_regimes(read_tables(snakemake.input))
final = learning[learning["epoch"] == learning["epoch"].max()]

write_table(learning, snakemake.output.learning)
write_table(final, snakemake.output.networks)
write_table(
    describe(final, ["scale", "regime", "split", "epoch"], "accuracy"), snakemake.output.summary
)
