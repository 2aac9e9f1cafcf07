from taskgeom.cpro.measures import measure_network
from taskgeom.cpro.network import record_states
from taskgeom.cpro.task import make_trials
from taskgeom.io.results import write_table
from taskgeom.logs import log_to
from taskgeom.seeds import stream

log_to(snakemake.log[0])
params, outputs = snakemake.params, iter(snakemake.output)
for weights, member in zip(snakemake.input, params.members, strict=True):
    states = record_states(weights, member.recipe, member.seed, params.seed)
    trials = make_trials(member.recipe.held_out)
    for measure, analysis in member.analyses:
        rng = stream(params.seed, "folds", member.seed)
        write_table(measure_network(measure, states, trials, analysis, rng), next(outputs))
