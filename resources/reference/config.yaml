# The settings behind the shipped tables.
seed: 0
behaviour: published
bold: simulated
device: cpu
cpro:
  scales: [0.01, 0.04, 0.17, 0.72, 3.0]
  seeds: 10
  network: rnn
  units: 128
  optimiser: sgd
  learning_rate: 0.01
  epochs: 1000
  training_contexts: 60
  context: throughout
  folds: 10
  evaluate_every: 100
  checkpoints: []
  ensemble: false
  one_job_per_seed: false
  input_weights: linear
  stimulus_order: fixed
  layer_norm: learnt
  second_bias: false
  first_state: zero
  held_out:
  - [AND, RED, LIND]
  - [NAND, VERTICAL, LMID]
  - [OR, HIGH-PITCH, RIND]
  - [NOR, CONSTANT, RMID]
  contexts_analysed: all
  contexts_decoded: like_analysed
  centre_ratio: true
  centre_global: like_features
  square_ratio: false
  centre_contingency: false
  stimulus_at_rule: included
  decoding_targets: conditions
  classifier: correlation
  fold_order: random
  centre_angles: true
  centre_rsa: false
  sweeps:
    units_64: {units: 64, seeds: 10}
    units_256: {units: 256, seeds: 10}
    adam: {optimiser: adam, learning_rate: 0.001, seeds: 3}
    adam_wide:
      optimiser: adam
      learning_rate: 0.001
      scales: [0.1, 0.4, 1.7, 7.2, 30.0]
      seeds: 3
    adam_slow: {optimiser: adam, learning_rate: 0.0001, seeds: 3}
    adam_slow_wide:
      optimiser: adam
      learning_rate: 0.0001
      scales: [0.1, 0.4, 1.7, 7.2, 30.0]
      seeds: 3
    brief: {context: first, seeds: 10}
    brief_large: {context: first, units: 256, epochs: 2000, seeds: 9}
    brief_adam: {context: first, optimiser: adam, learning_rate: 0.0001, seeds: 3}
twostage: {max_same_choice: 0.95, min_optimality: 0.5, agents: 1000, simulated_participants: 20}
fmri:
  participants: all
  tr: 2.78
  lag: 6.1
  rounds: 100
  shuffled_rounds: 5
  svm_c: 1.0
  balance_cells: auto
  equalise_rank: per_goal_type
  rois: {}
  omit_rois: []
  simulation:
    voxel_size: 3.0
    effect: 3.0
    geometry: {vlPFC: factorised, dlPFC: factorised, OFC: factorised, ACC: compressed,
      preSMA: compressed, V1: compressed, HPC: nonlinear, vStr: none}
