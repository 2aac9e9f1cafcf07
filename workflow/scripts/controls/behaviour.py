from taskgeom.io.results import inherit, read_table, write_table
from taskgeom.logs import log_to
from taskgeom.pfc.controls.behaviour import (
    cohort_differences,
    correlations,
    surrogate_correlations,
    uncertainty_effects,
    variants,
)
from taskgeom.seeds import stream

log_to(snakemake.log[0])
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
