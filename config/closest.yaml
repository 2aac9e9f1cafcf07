# INFERRED FROM THE RESULTS, and not from the paper's words. This reading of study 1 came closest
# to the paper on half of its claims. The other half tests it, with a new seed.
# docs/findings/readings.md describes the search.

results: results/closest
seed: 1
cpro:
  input_weights: linear
  stimulus_order: shuffled
  layer_norm: plain
  second_bias: false
  first_state: zero
  held_out:
  - [AND, VERTICAL, LMID]
  - [NAND, CONSTANT, RMID]
  - [OR, HIGH-PITCH, LIND]
  - [NOR, RED, RIND]
  contexts_analysed: all
  contexts_decoded: all
  centre_ratio: false
  centre_global: true
  centre_contingency: false
  square_ratio: false
  stimulus_at_rule: included
  decoding_targets: features
  classifier: correlation
  fold_order: random
  centre_angles: false
  centre_rsa: false
