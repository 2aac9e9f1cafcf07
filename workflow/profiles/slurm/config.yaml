# A Slurm cluster:
#   ./run all --workflow-profile slurm --default-resources slurm_account=A slurm_partition=P
executor: slurm
software-deployment-method: conda
jobs: 100
cores: 1 # per Slurm job
# A Slurm job runs its group's steps one by one, so it must ask for the sum of their times.
resources: {steps: 1}
set-resource-scopes: {steps: local}
local-cores: 1 # on the login node
group-components:
  {training: 8, states: 10, scans: 2, cpro_tables: 1000, pfc_tables: 1000, figures: 1000}
retries: 2 # each with twice the time and memory
keep-going: true
latency-wait: 60
slurm-status-command: squeue # it works with and without accounting
slurm-pass-command-as-script: true # or the shell would expand a setting that has a $

# As in the default profile, which this one replaces.
max-jobs-per-timespan: 300/3s
rerun-incomplete: true
show-failed-logs: true
scheduler: greedy
rerun-triggers: [mtime, params, input, software-env]
