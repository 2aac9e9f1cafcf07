from pathlib import Path

from taskgeom.cpro.people.events import find_events, read_people
from taskgeom.cpro.people.scores import outcomes, score_people
from taskgeom.io.results import write_table
from taskgeom.logs import log_to

log_to(snakemake.log[0], echo="taskgeom")
trials = read_people(find_events(Path(snakemake.params.folder)))

write_table(trials.assign(outcome=outcomes(trials)), snakemake.output.trials)
write_table(score_people(trials), snakemake.output.scores)
