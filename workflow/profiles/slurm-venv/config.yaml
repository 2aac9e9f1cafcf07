# The profile slurm without conda. Jobs use the Python that runs Snakemake, so the nodes must see it.
resources: {steps: 1}
set-resource-scopes: {steps: local}

executor: slurm
jobs: 100
cores: 1
local-cores: 1
group-components:
  {training: 8, states: 10, scans: 2, cpro_tables: 1000, pfc_tables: 1000, figures: 1000}
retries: 2
keep-going: true
latency-wait: 60
slurm-status-command: squeue
slurm-pass-command-as-script: true
max-jobs-per-timespan: 300/3s
rerun-incomplete: true
show-failed-logs: true
scheduler: greedy
rerun-triggers: [mtime, params, input, software-env]
