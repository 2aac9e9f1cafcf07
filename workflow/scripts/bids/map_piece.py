import job

from pathlib import Path

import numpy as np

from taskgeom.analysis.group_maps import map_files
from taskgeom.analysis.maps import map_geometry
from taskgeom.imaging.regions import image_of, load_picture
from taskgeom.seeds import stream

params, files, wildcards = snakemake.params, snakemake.input, snakemake.wildcards
if wildcards.piece == "0":  # the others would say the same
    job.echo(f"sub-{wildcards.participant}")
seed = int(stream(params.seed, "geometry", wildcards.participant).integers(2**31))
mask, options = load_picture(files.voxels, "mask"), params.options
voxels = np.count_nonzero(mask.values)
job.skip_unless(int(wildcards.piece) < voxels)
if "radius" in options:
    # Every piece gets spheres from all over the brain, and so takes about as long.
    options["centres"] = image_of(np.arange(voxels) % params.pieces == int(wildcards.piece), mask)
maps = map_geometry(files.patterns, files.labels, mask=files.voxels, seed=seed, **options)
Path(snakemake.output[0]).mkdir()
for name, write in map_files(maps).items():
    write(Path(snakemake.output[0], name))
