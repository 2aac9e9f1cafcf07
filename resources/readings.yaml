# The search over readings of study 1's paper. docs/findings/readings.md explains it.

# The claims that the main networks can decide, dealt in turn in the order of claims.yaml. Only the
# first half chooses the closest reading: the one under which most of its claims hold in the short
# runs. A tie goes to the largest sum of the shares of each claim's checks that are met, and then to
# the fewest changes from the defaults.
halves:
  choosing:
    [rich-accuracy, accuracy-falls-with-scale, global-trend, stimulus-trend, stimulus-compresses,
     context-lower, context-decoding, global-coefficient, stimulus-coefficient,
     response-coefficient, contingency-dimensionality, closure-stimulus, closure-response,
     parallel-context, angles-small, test-contexts, rsa-context]
  judging:
    [lazy-accuracy, training-accuracy, global-late, stimulus-early, stimulus-against-context,
     response-higher, relevant-feature, global-fit, context-coefficient, features-fit,
     contingency-decoding, closure-context, parallel-stimulus, parallel-decision, angles-in-delays,
     rsa-stimulus]

# Every combination of these is tried. The first value is the default.
analysis:
  contexts_analysed: [all, held_out]
  contexts_decoded: [all, held_out]
  centre_ratio: [true, false]
  centre_global: [true, false]
  centre_contingency: [false, true]
  square_ratio: [false, true]
  stimulus_at_rule: [included, left_out]
  decoding_targets: [conditions, features]
  classifier: [correlation, euclidean]
  fold_order: [random, consecutive]
  centre_angles: [true, false]
  centre_rsa: [false, true]

# A short run each. The first two settings are crossed, the next three are as independent of the
# rest as twelve runs allow, and each run holds out other contexts. The first run is the default.
training:
  settings: [input_weights, stimulus_order, layer_norm, second_bias, first_state, held_out]
  runs:
    - [linear, fixed, learnt, false, zero, [[AND, RED, LIND], [NAND, VERTICAL, LMID], [OR, HIGH-PITCH, RIND], [NOR, CONSTANT, RMID]]]
    - [linear, shuffled, plain, false, zero, [[AND, VERTICAL, LMID], [NAND, CONSTANT, RMID], [OR, HIGH-PITCH, LIND], [NOR, RED, RIND]]]
    - [linear, by_second, plain, true, zero, [[AND, VERTICAL, LIND], [NAND, HIGH-PITCH, RMID], [OR, CONSTANT, LMID], [NOR, RED, RIND]]]
    - [linear, mixed, learnt, true, random, [[AND, RED, RIND], [NAND, CONSTANT, RMID], [OR, HIGH-PITCH, LIND], [NOR, VERTICAL, LMID]]]
    - [recurrent, fixed, plain, false, zero, [[AND, CONSTANT, LMID], [NAND, HIGH-PITCH, RIND], [OR, VERTICAL, RMID], [NOR, RED, LIND]]]
    - [recurrent, shuffled, learnt, true, zero, [[AND, CONSTANT, LIND], [NAND, RED, RIND], [OR, HIGH-PITCH, RMID], [NOR, VERTICAL, LMID]]]
    - [recurrent, by_second, plain, true, random, [[AND, RED, RMID], [NAND, CONSTANT, LIND], [OR, VERTICAL, RIND], [NOR, HIGH-PITCH, LMID]]]
    - [recurrent, mixed, learnt, false, zero, [[AND, VERTICAL, LMID], [NAND, HIGH-PITCH, RIND], [OR, RED, LIND], [NOR, CONSTANT, RMID]]]
    - [gaussian, fixed, learnt, true, random, [[AND, CONSTANT, LIND], [NAND, HIGH-PITCH, LMID], [OR, RED, RMID], [NOR, VERTICAL, RIND]]]
    - [gaussian, shuffled, plain, false, random, [[AND, HIGH-PITCH, RMID], [NAND, VERTICAL, RIND], [OR, CONSTANT, LMID], [NOR, RED, LIND]]]
    - [gaussian, by_second, learnt, false, zero, [[AND, HIGH-PITCH, RMID], [NAND, RED, LIND], [OR, VERTICAL, LMID], [NOR, CONSTANT, RIND]]]
    - [gaussian, mixed, plain, true, zero, [[AND, RED, LIND], [NAND, HIGH-PITCH, RMID], [OR, VERTICAL, RIND], [NOR, CONSTANT, LMID]]]
