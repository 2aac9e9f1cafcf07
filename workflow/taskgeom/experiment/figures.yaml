experiment_accuracy:
  module: figures
  tables: [accuracy, accuracy_means, learning]
  title: Learning and generalisation
  text: Accuracy on the training trials and on the held-out ones, for each initial scale.

experiment_geometry:
  module: figures
  tables: [geometry_means, geometry_tests]
  title: Geometry over the trial
  text: >-
    The trained networks of the smallest (rich) and largest (lazy) scale. Dimensionality is the
    participation ratio of all trials (global), or of a factor's mean patterns. Decoding asks whether
    a factor's level can be read out. CCGP asks whether that readout works in a combination of the
    other factors that it was not trained in, and parallelism whether the factor moves the state
    in the same direction in each. A factor that has no such combinations, or too many, lacks those two panels.
    These are study 1's methods, and not those of measure_geometry. The decoder takes the nearest mean,
    the ratio takes unsquared singular values, and parallelism is a plain cosine, which noise shrinks.

experiment_training:
  module: figures
  tables: [geometry_means]
  title: Geometry over training
  text: >-
    The same measures at the trial's last time, at each epoch of experiment.checkpoints and after training.
    Name more epochs there for a finer curve. The table has every time.

experiment_regression:
  module: figures
  tables: [regressions]
  title: Dimensionality as a predictor of generalisation
  text: Held-out accuracy is regressed on dimensionality at each time, across the networks of all scales.

experiment_scales:
  module: figures
  tables: [accuracy, accuracy_means, geometry, slopes]
  title: Across and within scales
  text: >-
    Each point is a network. The initial scale may move both accuracy and dimensionality, so only a
    slope within a scale shows that dimensionality says more than the scale does.
