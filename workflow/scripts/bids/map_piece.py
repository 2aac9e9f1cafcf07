from pathlib import Path

import numpy as np

from taskgeom.analysis.group_maps import map_files
from taskgeom.analysis.maps import map_geometry
from taskgeom.analysis.participant import participant_seed
from taskgeom.imaging.regions import image_of, load_picture
from taskgeom.logs import log_to

subject, piece = snakemake.wildcards.participant, int(snakemake.wildcards.piece)
# The other pieces would repeat these warnings.
log_to(snakemake.log[0], echo=f"sub-{subject}" if piece == 0 else None)
params, files = snakemake.params, snakemake.input
mask, options = load_picture(files.voxels, "mask"), params.options
# Every piece gets spheres from all over the brain, and so takes about as long.
centres = np.arange(np.count_nonzero(mask.values)) % params.settings["pieces"] == piece
if "radius" in options:
    options["centres"] = image_of(centres, mask)

folder = Path(snakemake.output[0])
folder.mkdir()
if centres.any():
    seed = participant_seed(params.seed, subject)
    maps = map_geometry(files.patterns, files.labels, mask=files.voxels, seed=seed, **options)
    for name, write in map_files(maps).items():
        write(folder / name)
