# Both studies in minutes. These values replace those of config.yaml.

results: results/quick

cpro:
  scales: [0.01, 0.17, 3.0]
  seeds: 3
  epochs: 120
  evaluate_every: 40
  sweeps: # only enough to draw the figures, which say so
    units_64: {scales: [0.01, 3.0], seeds: 1, epochs: 5}
    units_256: {scales: [0.01, 3.0], seeds: 1, epochs: 2}
    adam: {scales: [0.01, 3.0], seeds: 1, epochs: 5}
    adam_wide: {scales: [0.1, 30.0], seeds: 1, epochs: 5}
    adam_slow: {scales: [0.01, 3.0], seeds: 1, epochs: 5}
    adam_slow_wide: {scales: [0.1, 30.0], seeds: 1, epochs: 5}
    brief: {scales: [0.01, 3.0], seeds: 1, epochs: 5}
    brief_large: {scales: [0.01, 3.0], seeds: 1, epochs: 2}
    brief_adam: {scales: [0.01, 3.0], seeds: 1, epochs: 5}

fmri:
  participants: 4
  rounds: 2
  shuffled_rounds: 1
  simulation:
    voxel_size: 5.0

calibration:
  effects: [1.0, 3.0]
  pool: 2
  regime_effects: [3.0]
  regime_pool: 2
  null_pool: 3
  worlds: [white, drift]
  datasets: 40

controls:
  seeds: 2
  epochs: 30
  permutations: 19
  rounds: 1

readings:
  runs: 2
  epochs: 30

people:
  training_contexts: [4, 32, 60]
  seeds: 3
  epochs: 40

fits:
  participants: 6

policies:
  seeds: 3
  updates: 150
