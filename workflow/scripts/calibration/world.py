from taskgeom.calibration.matrix import measure_world
from taskgeom.io.results import write_table
from taskgeom.logs import log_to

log_to(snakemake.log[0])
params, which = snakemake.params, snakemake.wildcards
results = measure_world(which.world, which.analysis, params.settings["datasets"], params.seed)
write_table(results, snakemake.output[0])
