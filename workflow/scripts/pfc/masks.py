import job

from pathlib import Path

from taskgeom.imaging.masks import describe_masks, make_masks, save_masks
from taskgeom.io.results import write_table

rois = dict(snakemake.params.rois)
masks = make_masks(rois)

save_masks(masks, Path(snakemake.output.masks))
write_table(
    describe_masks(rois, masks).assign(applied=snakemake.params.applied), snakemake.output.table
)
