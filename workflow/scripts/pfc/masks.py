from pathlib import Path

import pandas as pd

from taskgeom.fmri.atlas import make_masks, save_masks
from taskgeom.logs import log_to
from taskgeom.resources import read_yaml
from taskgeom.tables import write_table

log_to(snakemake.log[0])
rois = read_yaml(snakemake.input.rois)

save_masks(make_masks(rois), Path(snakemake.output.masks))
rows = [
    (name, roi["atlas"], " ".join(roi["regions"]), roi.get("note")) for name, roi in rois.items()
]
write_table(pd.DataFrame(rows, columns=["roi", "atlas", "regions", "note"]), snakemake.output.table)
