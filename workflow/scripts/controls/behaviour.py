import job

from taskgeom.controls.behaviour import (
    cohort_differences,
    correlations,
    uncertainty_effects,
    variants,
)
from taskgeom.controls.surrogates import surrogate_correlations
from taskgeom.provenance import inherit
from taskgeom.seeds import stream
from taskgeom.tables import read_table, write_table

seed, trials = snakemake.params.seed, read_table(snakemake.input.trials)
scored = variants(trials)
tables = {
    "correlations": correlations(scored, stream(seed, "bootstrap")),
    "effects": uncertainty_effects(scored),
    "cohorts": cohort_differences(scored),
    "surrogates": surrogate_correlations(trials, stream(seed, "surrogates")),
}
for name, table in tables.items():
    write_table(inherit(table, trials), snakemake.output[name])
