controls_geometry:
  module: figure
  tables: [cpro_accuracy, controls_geometry, pfc_rois, pfc_shattering, pfc_generalisation]
  title: "Networks and brain regions on the same measures"
  text: Study 2's shattering, CCGP and parallelism, over the timepoints or events of a trial.
