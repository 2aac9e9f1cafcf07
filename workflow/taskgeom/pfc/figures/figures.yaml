pfc_fig1:
  module: behaviour
  tables: [pfc_action_values, pfc_uncertainty_effects, pfc_scores, pfc_players,
    pfc_measure_correlations]
  title: "Study 2, Figure 1: the task, participants and agents"
  text: >-
    a, b: the two-stage task and its goals. c: how far the better action's value lies above the
    other's. d: the participants' optimality and consistency by goal and uncertainty. e: what
    versatility and consistency count. f: participants beside model-based and model-free agents.

pfc_fig2:
  module: bold
  tables: [pfc_rois, pfc_decoding, pfc_decoding_participants]
  title: "Study 2, Figure 2: decoding goal and uncertainty"
  text: >-
    The accuracy of linear SVMs in a held-out session, per region. a, b: the specific goal, by event
    and on average. c, d: uncertainty, under specific and non-specific goals apart. The events are the
    fixation (Fix1), the two states (S1, S2), the choices in them (A1, A2) and the outcome (S3). The
    regions are ventrolateral and dorsolateral prefrontal cortex (vlPFC, dlPFC), orbitofrontal and
    anterior cingulate cortex (OFC, ACC), the pre-supplementary motor area (preSMA), primary visual
    cortex (V1), hippocampus (HPC) and ventral striatum (vStr).

pfc_fig3:
  module: bold
  tables: [pfc_rois, pfc_shattering, pfc_shattering_behaviour]
  title: "Study 2, Figure 3: shattering profiles"
  text: >-
    a: three ways to code goal and uncertainty together. b: decoding accuracy over each type of
    dichotomy, which is a split of the six conditions in two. The paper calls this
    shattering dimensionality (SD). A region that keeps goal and
    uncertainty on separate axes has its first three bars above chance, and the fourth lower. c: the correlation across participants between the accuracy for
    goals and behaviour.

pfc_fig4:
  module: bold
  tables: [pfc_rois, pfc_generalisation, pfc_generalisation_participants,
    pfc_generalisation_behaviour]
  title: "Study 2, Figure 4: the goal's code across uncertainty"
  text: >-
    a: goal decoders that are trained at one level of uncertainty and tested at the other
    (cross-condition generalisation performance, CCGP), beside those tested at their own (SD). If the bars are alike, the goal's code does not depend on
    uncertainty. b: CCGP against behaviour. c: a sketch of the parallelism score. d: that score
    for the goal's code.

pfc_fig5:
  module: anatomy
  tables: [pfc_rois]
  title: "Study 2, Figure 5: the regions"
  text: >-
    The regions of interest on the MNI152 template. By default they come from the atlases AAL
    (Tzourio-Mazoyer et al., 2002) and AAL3 (Rolls et al., 2020).

pfc_fig6:
  module: bold
  tables: [pfc_rois, pfc_rank, pfc_rank_anova]
  title: "Study 2, Figure 6: effective rank"
  text: >-
    a: the effective rank of the trials' patterns under specific and non-specific goals. b: the
    effect sizes of goal type, uncertainty and their interaction. Trial counts and drift alone can
    make them significant, so c repeats the test free of both.

pfc_fig7:
  module: bold
  tables: [pfc_dichotomies]
  title: "Study 2, Figure 7: the 31 dichotomies"
  text: >-
    Every way to split three goals by two levels of uncertainty in two, sorted into goal,
    uncertainty, linear and nonlinear dichotomies. It rests on no data.
