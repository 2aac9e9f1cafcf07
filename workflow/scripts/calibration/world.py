import job

from taskgeom.calibration.matrix import measure_world
from taskgeom.io.results import write_table

params, which = snakemake.params, snakemake.wildcards
results = measure_world(which.world, which.analysis, params.datasets, params.seed)
write_table(results, snakemake.output[0])
