controls_behaviour:
  module: figures
  tables: [controls_correlations, controls_effects, controls_surrogates]
  title: "Controls for study 2's behaviour"
  text: >-
    The correlations and the effects of uncertainty of Figure 1, under other ways to score the
    choices and to select the participants, and beside surrogates of the participants.

controls_codes:
  module: figures
  tables: [pfc_rois, controls_codes, controls_equivalence]
  title: "Controls for study 2's codes"
  text: >-
    The shattering profiles beside surrogates with simpler codes, the interaction test, and whether
    CCGP and parallelism are equivalent to their ceilings.

controls_inference:
  module: figures
  tables: [pfc_rois, controls_nulls, controls_confounds, controls_audit]
  title: "Controls for study 2's decoding"
  text: >-
    Nulls that shuffle trials or blocks, the share of people with an effect, what else predicts the
    labels, and the decoding once that is balanced.
