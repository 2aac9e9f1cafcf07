from pathlib import Path

from taskgeom.figures.pfc_fig5 import draw
from taskgeom.figures.style import render
from taskgeom.fmri.masks import load_masks
from taskgeom.logs import log_to
from taskgeom.tables import read_table

log_to(snakemake.log[0])
rois, masks = read_table(snakemake.input.table), load_masks(Path(snakemake.input.masks))
render(draw, {"pfc_rois": rois, "masks": masks}, snakemake.output[0])
