controls_networks:
  module: figures
  tables: [cpro_accuracy, controls_gap, controls_laziness, controls_slopes]
  title: "Controls for study 1's generalisation"
  text: >-
    The rich networks' lead under other splits, orders and input weights; how far training moves the
    weights and the kernel; and the regressions within a scale.

controls_decoding:
  module: figures
  tables: [cpro_accuracy, controls_decoding]
  title: "Baselines for study 1's decoding"
  text: >-
    Each decoding curve beside folds that hold no copy of a test state, an untrained network, and a
    decoder that sees only the inputs.

controls_dimensionality:
  module: figures
  tables: [cpro_accuracy, controls_dimensionality]
  title: "Study 1's dimensionality under each convention"
  text: The participation ratio of centred or uncentred patterns, and of plain or squared values.
