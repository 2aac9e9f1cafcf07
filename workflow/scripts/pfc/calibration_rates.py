import job

from taskgeom.calibration.bold import calibrate, profiles
from taskgeom.io.results import inherit, read_tables, write_table
from taskgeom.pfc.bold.scans import of_included

settings, pools = snakemake.params.settings, read_tables(of_included(snakemake.input))

write_table(
    inherit(calibrate(pools, settings, snakemake.params.seed), pools), snakemake.output.rates
)
write_table(inherit(profiles(pools, settings), pools), snakemake.output.profiles)
