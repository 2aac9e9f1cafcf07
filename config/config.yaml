# The papers' protocol. docs/reference/config.md explains every key.

results: results
seed: 0

# Study 2's data.
behaviour: published # the authors' (2.4 MB); or simulated, a folder of .mat records, or a table
bold: simulated # or published (43 GB), a folder of the authors' files, or a BIDS dataset
downloads: resources/downloads

device: cpu # or cuda, to train study 1's networks on a GPU

cpro:
  scales: [0.01, 0.04, 0.17, 0.72, 3.0]
  seeds: 10
  network: rnn # or gru, lstm, or FILE.py:Class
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

  # Where the paper is open. docs/findings/study1.md gives the reasons.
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

  # Each sweep replaces some of the settings above. These are the appendix's; add your own.
  sweeps:
    units_64: {units: 64}
    units_256: {units: 256}
    adam: {optimiser: adam, learning_rate: 0.001}
    adam_wide: {optimiser: adam, learning_rate: 0.001, scales: [0.1, 0.4, 1.7, 7.2, 30.0]}
    adam_slow: {optimiser: adam, learning_rate: 0.0001}
    adam_slow_wide: {optimiser: adam, learning_rate: 0.0001, scales: [0.1, 0.4, 1.7, 7.2, 30.0]}
    brief: {context: first}
    brief_large: {context: first, units: 256, epochs: 2000}
    brief_adam: {context: first, optimiser: adam, learning_rate: 0.0001}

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
  shuffled_rounds: 5
  svm_c: 1.0
  balance_cells: auto
  equalise_rank: per_goal_type
  rois: {} # beside or in place of those in resources/rois.yaml
  omit_rois: []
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

calibration:
  effects: [0.5, 0.75, 1.0, 1.3]
  pool: 10
  regime_effects: [1.0, 3.0]
  regime_pool: 4
  null_pool: 30
  worlds: [white, unbalanced, unequal_noise, slow, drift, correlated, scales, places, slightly_unequal,
    late, faintly_late, xor_blocks, sorted, copies, sparse, missing_cell, additive]
  datasets: 200
  groups: 2000
  rounds: 2

controls:
  seeds: 4
  epochs: 200
  permutations: 99
  rounds: 5

readings:
  runs: 12
  seeds: 2
  epochs: 200

people:
  data: none # or published, to download it, or a folder of BIDS events
  training_contexts: [4, 16, 32, 60]
  seeds: 5
  epochs: 200

replication:
  data: none # or published, to download it, or a folder of .mat records

fits:
  participants: all

policies:
  seeds: 24
  updates: 800

# Your own task, for the target experiment. docs/guide/networks.md explains it.
experiment:
  task: none # or FILE.py:function
  factors: []
  scales: [0.01, 0.04, 0.17, 0.72, 3.0]
  seeds: 5
  network: rnn
  units: 128
  optimiser: sgd
  learning_rate: 0.01
  epochs: 1000
  batch_size: 128
  order: shuffled # or fixed
  checkpoints: [0] # epochs at which the geometry is measured too
  input_weights: linear
  layer_norm: learnt
  second_bias: false
  first_state: zero
  square_ratio: false

# Your own fMRI data, when bold is a BIDS dataset. docs/reference/config.md has further keys.
bids:
  factors: []
  group: run
  rois: {}
