from pathlib import Path

from taskgeom.imaging.masks import describe_masks, make_masks, save_masks
from taskgeom.io.results import write_table
from taskgeom.logs import log_to

log_to(snakemake.log[0])
rois = dict(snakemake.params.rois)
masks = make_masks(rois)

save_masks(masks, Path(snakemake.output.masks))
table = describe_masks(rois, masks).assign(applied=snakemake.params.applied)
write_table(
    table.assign(planted=table["roi"].map(snakemake.params.planted)), snakemake.output.table
)
