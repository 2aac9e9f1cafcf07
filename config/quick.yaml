# Both studies in minutes. These values replace those of config.yaml.

results: results/quick

cpro:
  seeds: 3
  epochs: 150
  evaluate_every: 50

fmri:
  participants: 4
  rounds: 2
  simulation:
    voxel_size: 5.0
