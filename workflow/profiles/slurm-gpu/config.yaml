# The profile slurm, with each sweep of networks trained as one job on a GPU.
config: [device=cuda]
# Four GPUs at once. No job asks for gpu_profile: it tells the Snakefile that GPUs are meant.
resources: {gpu: 4, steps: 1, gpu_profile: 1}
set-resource-scopes: {gpu: global, steps: local}

executor: slurm
software-deployment-method: conda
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
