import job

import pandas as pd

from taskgeom.io.results import inherit, read_table, write_table
from taskgeom.pfc.fits.checks import check_fits
from taskgeom.seeds import stream

trials, cohort = read_table(snakemake.input[0]), snakemake.wildcards.cohort
fits = pd.concat(
    check_fits(own, stream(snakemake.params.seed, "fits", cohort, subject))
    for subject, own in [*trials.groupby("subject")][: snakemake.params.participants]
)
fits = fits.assign(cohort=cohort).set_index(["cohort", "subject"]).reset_index()
write_table(inherit(fits, trials), snakemake.output[0])
