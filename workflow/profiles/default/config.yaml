# Snakemake reads this profile by itself. Flags on the command line win.
cores: all
rerun-incomplete: true
show-failed-logs: true
scheduler: greedy # the default solves an integer program before every job
rerun-triggers: [mtime, params, input, software-env] # code is among the params, without comments
