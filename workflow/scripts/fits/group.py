from taskgeom.io.results import inherit, read_tables, write_table
from taskgeom.logs import log_to
from taskgeom.pfc.fits.checks import summarise_fits
from taskgeom.seeds import stream

log_to(snakemake.log[0])
fits = read_tables(snakemake.input)
summary = summarise_fits(fits, stream(snakemake.params.seed, "bootstrap"))

write_table(fits, snakemake.output.participants)
write_table(inherit(summary, fits), snakemake.output.summary)
