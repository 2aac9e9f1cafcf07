# Snakemake reads this profile by itself. Flags on the command line win.
cores: all
rerun-incomplete: true
show-failed-logs: true
scheduler: greedy # the default solves an integer program before every job
rerun-triggers: [mtime, params, input, software-env] # code is among the params, without comments
# Snakemake's usual rate. But it wakes once per timespan for every job that has finished, which at
# 1 s can fill a core. It also waits out one timespan when it ends.
max-jobs-per-timespan: 300/3s
