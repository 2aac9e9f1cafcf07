import job

from taskgeom.io.results import inherit, read_tables, write_table
from taskgeom.pfc.fits.checks import summarise_fits
from taskgeom.seeds import stream

fits = read_tables(snakemake.input)
summary = summarise_fits(fits, stream(snakemake.params.seed, "bootstrap"))

write_table(fits, snakemake.output.participants)
write_table(inherit(summary, fits), snakemake.output.summary)
