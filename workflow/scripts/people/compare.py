from taskgeom.cpro.people.scores import summarise, with_networks
from taskgeom.io.results import read_table, write_table
from taskgeom.logs import log_to
from taskgeom.regimes.population import gather

log_to(snakemake.log[0])
files, params = snakemake.input, snakemake.params
networks = gather("main", params.networks, map(read_table, files.networks))
practice = dict(zip(params.contexts, map(read_table, files.practice), strict=True))
individuals = with_networks(read_table(files.people), networks, practice)

write_table(individuals, snakemake.output.individuals)
write_table(summarise(individuals, params.protocol), snakemake.output.summary)
