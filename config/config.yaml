# The papers' protocol. config/README.md explains every key.

results: results
seed: 0

# Study 2's data.
behaviour: simulated # or a folder of .mat records
bold: simulated

cpro:
  scales: [0.01, 0.04, 0.17, 0.72, 3.0]
  seeds: 10
  units: 128
  epochs: 1000
  learning_rate: 0.01
  evaluate_every: 100
  folds: 10

twostage:
  max_same_choice: 0.95
  min_optimality: 0.5
  agents: 1000
  simulated_participants: 20

fmri:
  participants: all
  tr: 2.78
  lag: 6.1
  rounds: 100
  svm_c: 1.0
  simulation:
    voxel_size: 3.0
    effect: 3.0
    geometry:
      vlPFC: factorised
      dlPFC: factorised
      OFC: factorised
      ACC: compressed
      preSMA: compressed
      V1: compressed
      HPC: nonlinear
      vStr: none
