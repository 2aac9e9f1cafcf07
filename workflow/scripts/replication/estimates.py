from taskgeom.io.results import read_table, write_table
from taskgeom.logs import log_to
from taskgeom.pfc.behaviour.agents import draw_parameters
from taskgeom.pfc.replication.estimates import samples, score_cohort, summarise_samples
from taskgeom.seeds import stream

log_to(snakemake.log[0])
files, seed, cohorts = snakemake.input, snakemake.params.seed, ("first", "second")
agents = draw_parameters(snakemake.params.settings["agents"], stream(seed, "agent parameters"))
everyone = {
    cohort: score_cohort(read_table(file), agents, seed)
    for cohort, file in zip(cohorts, files.everyone, strict=True)
}
table = samples(everyone, dict(zip(cohorts, map(read_table, files.included), strict=True)))

write_table(table, snakemake.output.participants)
write_table(summarise_samples(table, stream(seed, "bootstrap")), snakemake.output.summary)
