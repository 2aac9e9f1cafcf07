import job

from pathlib import Path

from taskgeom.figures.pfc_fig5 import draw
from taskgeom.figures.style import render
from taskgeom.fmri.masks import load_masks
from taskgeom.tables import read_table

rois, masks = read_table(snakemake.input.table), load_masks(Path(snakemake.input.masks))
render(draw, {"pfc_rois": rois, "masks": masks}, *snakemake.output)
