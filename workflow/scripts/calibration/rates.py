import job

from taskgeom.calibration.rates import calibrate, profiles
from taskgeom.fmri.included import of_included
from taskgeom.provenance import inherit
from taskgeom.tables import read_tables, write_table

settings, pools = snakemake.params.settings, read_tables(of_included(snakemake.input))

write_table(
    inherit(calibrate(pools, settings, snakemake.params.seed), pools), snakemake.output.rates
)
write_table(inherit(profiles(pools, settings), pools), snakemake.output.profiles)
