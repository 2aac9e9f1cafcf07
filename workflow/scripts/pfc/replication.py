import job

from taskgeom.io.results import read_table, write_table
from taskgeom.pfc.behaviour.agents import draw_parameters
from taskgeom.pfc.replication.estimates import samples, score_cohort, summarise_samples
from taskgeom.seeds import stream

files, seed, names = snakemake.input, snakemake.params.seed, ("first", "second")
agents = draw_parameters(snakemake.params.agents, stream(seed, "agent parameters"))
everyone = [score_cohort(read_table(file), agents, seed) for file in files.everyone]
included = map(read_table, files.included)
table = samples(*(dict(zip(names, own, strict=True)) for own in (everyone, included)))

write_table(table, snakemake.output.participants)
write_table(summarise_samples(table, stream(seed, "bootstrap")), snakemake.output.summary)
