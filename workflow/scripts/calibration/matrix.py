from taskgeom.calibration.matrix import rates
from taskgeom.io.results import read_tables, write_table
from taskgeom.logs import log_to

log_to(snakemake.log[0])
params = snakemake.params
write_table(
    rates(read_tables(snakemake.input), params.settings["groups"], params.seed), snakemake.output[0]
)
