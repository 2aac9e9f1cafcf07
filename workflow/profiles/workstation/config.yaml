# One machine, with a conda environment per rule:
#   ./run all --workflow-profile workstation
software-deployment-method: conda
cores: all
keep-going: true

# As in the default profile, which this one replaces.
max-jobs-per-timespan: 300/3s
rerun-incomplete: true
show-failed-logs: true
scheduler: greedy
rerun-triggers: [mtime, params, input, software-env]
