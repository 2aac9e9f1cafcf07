from taskgeom.calibration.bold import calibrate, profiles
from taskgeom.io.results import inherit, write_table
from taskgeom.logs import log_to
from taskgeom.pfc.bold.participants import read_included

log_to(snakemake.log[0])
settings, pools = snakemake.params.settings, read_included(snakemake.input)

write_table(
    inherit(calibrate(pools, settings, snakemake.params.seed), pools), snakemake.output.rates
)
write_table(inherit(profiles(pools, settings), pools), snakemake.output.profiles)
