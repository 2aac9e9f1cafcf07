# For report.html and snakemake --report. A caption says what is shown and never how it came out,
# which depends on the run. Error bars and tests are stated on each figure.

fig1:
  title: "Study 1, Figure 1: generalisation by initial scale"
  text: >-
    A-C: the question, the inputs of one trial, and the network. D: accuracy on the contexts that
    training left out, against the initial scale of the recurrent weights. Networks of the smallest
    scale are called rich, and those of the largest lazy. A trial has ten timepoints: the rules
    (Rule), a first stimulus (Stim1), a delay (Dly1), a second stimulus and delay, and the response
    (Resp). An _e or _l marks the early or the late half. The motor rules name a finger: left or right
    (L, R), index or middle (IND, MID).
fig2:
  title: "Study 1, Figure 2: dimensionality and decoding over time"
  text: >-
    A-C: how alike the task's own stimuli, contexts and responses are. D-G: how many dimensions
    the hidden states span through a trial (their participation ratio), for each of these and for all
    trials together. Where blue lies below orange, rich networks use fewer. H-J: how well each can be
    decoded, that is, read out from the states. K: decoding of the first stimulus's features, by whether the rule asks
    for them.
fig3:
  title: "Study 1, Figure 3: dimensionality as a predictor of generalisation"
  text: >-
    Held-out accuracy is regressed on dimensionality at each timepoint, across the networks of all
    scales. A, B: the coefficient and the fit of global dimensionality. C-F: the same for one model
    with stimulus, context and response together. A bar below 0 means that networks with fewer
    dimensions at that time generalise better. R² is the share of their differences that is explained.
fig4:
  title: "Study 1, Figure 4: closure and integration trials"
  text: >-
    A: on a closure trial the first stimulus settles the answer, and on an integration trial the
    second does. B, C: dimensionality and decoding of the contingency, which is whether the logic rule
    is true. D-J: closure trials (solid) and integration trials (dashed) apart. Among closure trials
    the rules alone give the answer away, so in D and J read each curve against its broad grey line.
figA1:
  title: "Study 1, Figure A1: learning curves"
  text: Loss and accuracy over training at each initial scale, on the training and held-out contexts.
figA2:
  title: "Study 1, Figure A2: smaller and larger networks"
  text: Generalisation by scale, and dimensionality over time, with fewer and with more hidden units.
figA3:
  title: "Study 1, Figure A3: Adam in place of SGD"
  text: >-
    Generalisation and dimensionality with Adam at two learning rates, each over the main scales and
    over larger ones.
figA4:
  title: "Study 1, Figure A4: a context that has to be remembered"
  text: >-
    The rules are shown at the first timepoint alone. A-C: generalisation with SGD, with a larger
    network that trains for longer, and with Adam. D-K: dimensionality with SGD and with Adam.
figA5:
  title: "Study 1, Figure A5: parallelism"
  text: >-
    The cosine between the directions that code one feature, at different values of the others.
    A-D: all trials. E-H: closure and integration trials apart.
figA6:
  title: "Study 1, Figure A6: stimulus and context subspaces"
  text: >-
    The angle between the subspaces that hold the stimulus and the context, and the size of each,
    through a trial.
figA7:
  title: "Study 1, Figure A7: each held-out context"
  text: The accuracy of rich and lazy networks in each of the four contexts that training left out.
figA8:
  title: "Study 1, Figure A8: representational similarity"
  text: >-
    The similarity of hidden states is regressed on models of the similarity of stimuli (A, B) and
    of contexts (C-E). F, G: the variance that each set of models explains.

pfc_fig1:
  title: "Study 2, Figure 1: the task, participants and agents"
  text: >-
    a, b: the two-stage task and its goals. c: how far the better action's value lies above the
    other's. d: the participants' optimality and consistency by goal and uncertainty. e: what
    versatility and consistency count. f: participants beside model-based and model-free agents.
pfc_fig2:
  title: "Study 2, Figure 2: decoding goal and uncertainty"
  text: >-
    The accuracy of linear SVMs in a held-out session, per region. a, b: the specific goal, by event
    and on average. c, d: uncertainty, under specific and non-specific goals apart. The events are the
    fixation (Fix1), the two states (S1, S2), the choices in them (A1, A2) and the outcome (S3). The
    regions are ventrolateral and dorsolateral prefrontal cortex (vlPFC, dlPFC), orbitofrontal and
    anterior cingulate cortex (OFC, ACC), the pre-supplementary motor area (preSMA), primary visual
    cortex (V1), hippocampus (HPC) and ventral striatum (vStr).
pfc_fig3:
  title: "Study 2, Figure 3: shattering profiles"
  text: >-
    a: three ways to code goal and uncertainty together. b: decoding accuracy over each type of
    dichotomy, which is a split of the six conditions in two. The paper calls this
    shattering dimensionality (SD). A region that keeps goal and
    uncertainty on separate axes has its first three bars above chance, and the fourth lower. c: the correlation across participants between the accuracy for
    goals and behaviour.
pfc_fig4:
  title: "Study 2, Figure 4: the goal's code across uncertainty"
  text: >-
    a: goal decoders that are trained at one level of uncertainty and tested at the other
    (cross-condition generalisation performance, CCGP), beside those tested at their own (SD). If the bars are alike, the goal's code does not depend on
    uncertainty. b: CCGP against behaviour. c: a sketch of the parallelism score. d: that score
    for the goal's code.
pfc_fig5:
  title: "Study 2, Figure 5: the regions"
  text: >-
    The regions of interest on the MNI152 template. By default they come from the atlases AAL
    (Tzourio-Mazoyer et al., 2002) and AAL3 (Rolls et al., 2020).
pfc_fig6:
  title: "Study 2, Figure 6: effective rank"
  text: >-
    a: the effective rank of the trials' patterns under specific and non-specific goals. b: the
    effect sizes of goal type, uncertainty and their interaction. Trial counts and drift alone can
    make them significant, so c repeats the test free of both.
pfc_fig7:
  title: "Study 2, Figure 7: the 31 dichotomies"
  text: >-
    Every way to split three goals by two levels of uncertainty in two, sorted into goal,
    uncertainty, linear and nonlinear dichotomies. It rests on no data.

calibration:
  title: "Calibration of study 2, on simulated BOLD"
  text: >-
    The analyses on planted codes: the shattering profiles and how they are read, false positives
    with nothing planted, and power against the size of the effect.
readings:
  title: "Study 1's claims under other readings of its paper"
  text: >-
    How many claims hold under each reading of the analysis and of the training, and the share of
    readings under which each claim holds.
controls_networks:
  title: "Controls for study 1's generalisation"
  text: >-
    The rich networks' lead under other splits, orders and input weights; how far training moves the
    weights and the kernel; and the regressions within a scale.
controls_decoding:
  title: "Baselines for study 1's decoding"
  text: >-
    Each decoding curve beside folds that hold no copy of a test state, an untrained network, and a
    decoder that sees only the inputs.
controls_dimensionality:
  title: "Study 1's dimensionality under each convention"
  text: The participation ratio of centred or uncentred patterns, and of plain or squared values.
controls_geometry:
  title: "Networks and brain regions on the same measures"
  text: Study 2's shattering, CCGP and parallelism, over the timepoints or events of a trial.
controls_codes:
  title: "Controls for study 2's codes"
  text: >-
    The shattering profiles beside surrogates with simpler codes, the interaction test, and whether
    CCGP and parallelism are equivalent to their ceilings.
controls_inference:
  title: "Controls for study 2's decoding"
  text: >-
    Nulls that shuffle trials or blocks, the share of people with an effect, what else predicts the
    labels, and the decoding once that is balanced.
controls_behaviour:
  title: "Controls for study 2's behaviour"
  text: >-
    The correlations and the effects of uncertainty of Figure 1, under other ways to score the
    choices and to select the participants, and beside surrogates of the participants.
bids_geometry:
  title: "The geometry of each region"
  text: Each measure of the design, per region and participant, with its test against chance.
bids_maps:
  title: "Maps of the geometry"
  text: The group's mean in each sphere or parcel, with the places where it is above chance.
bids_behaviour:
  title: "Geometry and the participants' scores"
  text: The correlation across participants of each measure with each score, per region.
people:
  title: People beside networks on the C-PRO task
  text: >-
    a, b: how much sooner a correct answer comes when the first stimulus settles it, under each logic
    rule. c: accuracy under each rule, in contexts that were never practised. d: which rules the
    networks learn first. e: how many errors are made with the wrong hand. f: accuracy in new
    contexts, against the number that were practised.
replication:
  title: Study 2's behaviour in a second cohort
  text: >-
    a: how much high uncertainty lowers optimality and consistency, with and without a specific goal.
    b: how the three measures correlate across people. c: people's lead over each kind of agent. d:
    one effect of a, in those who met the task's stated probabilities and in those who did not. The
    second cohort was recruited for a study of subclinical depression.
fits:
  title: Agents fitted to each person
  text: >-
    a: how well each model predicts a session that it was not fitted to. b, c: whether a fit finds
    the model and the parameters of a simulated player. d: whether a person's fitted model plays as
    they do.
policies:
  title: Networks that learn the two-stage task from reward
  text: >-
    a: four families of network, beside the people and agents of Figure 1f. b: the points that they
    lose to the optimal policy. c, d: the geometry of their hidden states. e, f: their choices in a
    combination of goal and uncertainty that they never met, and when they are misinformed of the
    uncertainty. g: whether an abstract goal code goes with better choices.
