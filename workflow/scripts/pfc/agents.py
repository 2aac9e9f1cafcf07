import pandas as pd

from taskgeom.io.results import inherit, read_table, write_table
from taskgeom.logs import log_to
from taskgeom.pfc.behaviour.agents import draw_parameters, simulate_agents
from taskgeom.seeds import stream

log_to(snakemake.log[0])
seed, model = snakemake.params.seed, snakemake.wildcards.model
trials = read_table(snakemake.input.trials)
parameters = draw_parameters(snakemake.params.settings["agents"], stream(seed, "agent parameters"))

agents = pd.concat(
    simulate_agents(model, schedule, parameters, stream(seed, model, subject)).assign(
        subject=subject
    )
    for subject, schedule in trials.groupby("subject")
)
write_table(inherit(agents.assign(player=model), trials), snakemake.output[0])
