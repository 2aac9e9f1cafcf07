import pandas as pd

from taskgeom.io.results import inherit, read_table, write_table
from taskgeom.logs import log_to
from taskgeom.pfc.fits.checks import check_fits
from taskgeom.seeds import stream

log_to(snakemake.log[0])
trials, cohort = read_table(snakemake.input[0]), snakemake.wildcards.cohort
fits = pd.concat(
    check_fits(choices, stream(snakemake.params.seed, "fits", cohort, subject))
    for subject, choices in [*trials.groupby("subject")][
        : snakemake.params.settings["participants"]
    ]
)
fits = fits.assign(cohort=cohort).set_index(["cohort", "subject"]).reset_index()
write_table(inherit(fits, trials), snakemake.output[0])
