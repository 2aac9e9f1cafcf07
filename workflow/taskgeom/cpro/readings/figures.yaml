readings:
  module: figure
  tables: [cpro_accuracy, readings, readings_claims]
  title: "Study 1's claims under other readings of its paper"
  text: >-
    How many claims hold under each reading of the analysis and of the training, and the share of
    readings under which each claim holds.
