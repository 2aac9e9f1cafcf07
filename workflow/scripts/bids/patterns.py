from pathlib import Path

import numpy as np

from taskgeom.imaging.participants import read_estimates
from taskgeom.imaging.patterns import Request, extract_patterns
from taskgeom.io.tables import write_user_table
from taskgeom.logs import log_to

log_to(snakemake.log[0], echo=f"sub-{snakemake.wildcards.participant}")
params, subject = snakemake.params, snakemake.wildcards.participant
rois, request = dict(params.rois), Request(**params.request)
if params.estimates:
    found = read_estimates(**params.estimates, rois=rois, space=request.space)
else:
    found = extract_patterns(Path(params.root), subject, rois, request)

arrays = found.patterns | {"simulated": np.array(found.simulated)}
np.savez(snakemake.output.patterns, allow_pickle=False, **arrays)
write_user_table(found.labels, snakemake.output.labels)
if snakemake.output.get("voxels"):  # for maps
    (voxels,) = found.voxels.values()
    voxels.to_filename(snakemake.output.voxels)
    Path(snakemake.output.space).write_text(found.space or "")
