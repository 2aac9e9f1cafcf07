# The papers' main conclusions, and what each must show under a control.
#
# A check picks rows as in claims.yaml, and reads the interval of their `column` (default: mean).
# `above` and `below` are confirmed if every interval lies on that side, and ruled out if one lies
# wholly on the other. `not_below` and `not_above` do the same, and include the bound. Beside `above`
# or `below`, they take over the ruling out.
# A conclusion weakens if a check is ruled out, holds if all are confirmed, and is else undecided.
# `settings` are the full values of the controls' own settings.

cpro:
  - &network
    id: gap-splits
    figure: controls_networks
    conclusion: Rich networks generalise better than lazy ones
    control: four held-out splits, and shuffled stimuli
    rests_on: [main]
    settings: &short {controls.seeds: 4, controls.epochs: 200}
    checks:
      - {label: rich - lazy, table: controls_gap, where: &splits {regime: rich - lazy, split: test, variant: [default, split 2, split 3, split 4, shuffled order, fixed order]}, above: 0}
      - {label: share of the default's, table: controls_gap, where: *splits, column: share, not_below: 0.8}
  - <<: *network
    id: gap-inputs
    control: the other two input initialisations
    checks:
      - {label: rich - lazy, table: controls_gap, where: &inputs {regime: rich - lazy, split: test, variant: [linear inputs, recurrent inputs, gaussian inputs]}, above: 0}
      - {label: share of the default's, table: controls_gap, where: *inputs, column: share, not_below: 0.8}
  - id: lazier
    figure: controls_networks
    conclusion: Large initial weights make learning lazier
    control: the change of the weights and the kernel
    rests_on: [main]
    checks:
      - {label: "relative change of the recurrent weights, rich - lazy", table: controls_laziness, where: {regime: rich - lazy, measure: relative, part: recurrent}, above: 0}
      - {label: "kernel alignment at Resp, rich - lazy", table: controls_laziness, where: {regime: rich - lazy, measure: kernel, part: Resp}, below: 0}
  - id: lazy
    figure: controls_networks
    conclusion: Lazy networks keep the representation that they start with
    control: a kernel alignment above 0.9
    rests_on: [main]
    checks:
      - {label: at Resp, table: controls_laziness, where: {regime: lazy, measure: kernel, part: Resp}, above: 0.9}
  - id: within-scale
    figure: controls_networks
    conclusion: Lower global dimensionality at the response predicts better generalisation
    control: an intercept per scale
    rests_on: [main]
    checks:
      - {label: slope across scales, table: controls_slopes, where: {scope: across, model: global, timepoint: Resp}, below: 0}
      - {label: within, table: controls_slopes, where: {scope: within, model: global, timepoint: Resp}, below: 0}
  - &conventions
    id: global-late
    figure: controls_dimensionality
    conclusion: Global dimensionality is lower in rich networks at the response
    control: four conventions for the participation ratio
    rests_on: [main]
    checks:
      - {label: rich - lazy, table: controls_dimensionality, where: {regime: rich - lazy, feature: global, trials: all, timepoint: Resp}, below: 0}
  - <<: *conventions
    id: stimulus-compression
    conclusion: Rich networks compress the stimulus after Stim2
    checks:
      - {label: Resp - Stim2_l, table: controls_dimensionality, where: {regime: rich, feature: stimulus, trials: all, timepoint: Resp - Stim2_l}, below: 0}
  - <<: *conventions
    id: context-lower
    conclusion: Context dimensionality is lower in rich networks
    checks:
      - {label: rich - lazy over the trial, table: controls_dimensionality, where: {regime: rich - lazy, feature: context, trials: all, timepoint: mean}, below: 0}
  - &decoding
    id: context-decoding
    figure: controls_decoding
    conclusion: Rich networks decode the context better
    control: copy-free folds
    rests_on: [main]
    checks:
      - {label: rich - lazy over the trial, table: controls_decoding, where: {regime: rich - lazy, decoder: copy-free, feature: context, trials: all, timepoint: mean}, above: 0}
  - <<: *decoding
    id: relevant-feature
    conclusion: Rich networks keep the relevant feature through the delay, more than the others
    control: copy-free folds, and an untrained network
    checks:
      - {label: relevant - irrelevant at Dly1_l, table: controls_decoding, where: {regime: rich, decoder: copy-free, feature: stim1, trials: relevant - irrelevant, timepoint: Dly1_l}, above: 0}
      - {label: beyond untrained, table: controls_decoding, where: {regime: rich, decoder: random folds - untrained, feature: stim1, trials: relevant - irrelevant, timepoint: Dly1_l}, above: 0}
  - <<: *decoding
    id: early-contingency
    conclusion: Perfect early decoding shows that rich networks compute the contingency on closure trials
    control: a decoder of the inputs alone, which should stay under 0.95
    checks:
      - {label: inputs at Dly1_l, table: controls_decoding, where: {regime: rich, decoder: inputs, feature: contingency, trials: closure, timepoint: Dly1_l}, below: 0.95}
  - <<: *decoding
    id: late-contingency
    conclusion: Rich networks compute the contingency after Stim2 on integration trials
    control: the inputs alone, and an untrained network
    checks:
      - {label: gain over both at Dly2_l, table: controls_decoding, where: {regime: rich, decoder: &baselines [random folds - inputs, random folds - untrained], feature: contingency, trials: integration, timepoint: Dly2_l}, above: 0}
  - <<: *decoding
    id: early-response
    conclusion: Rich networks form the response in the first delay on closure trials
    control: the inputs alone, an untrained network, and the same network before any stimulus
    checks:
      - {label: gain over both at Dly1_l, table: controls_decoding, where: {regime: rich, decoder: *baselines, feature: response, trials: closure, timepoint: Dly1_l}, above: 0}
      - {label: gain since Rule, table: controls_decoding, where: {regime: rich, decoder: random folds, feature: response, trials: closure, timepoint: Dly1_l - Rule}, above: 0}

pfc:
  - &behaviour
    id: optimality-correlations
    figure: controls_behaviour
    conclusion: Versatility and consistency each go with optimality
    control: the bootstrap, with and without first visits, and by the real transitions
    rests_on: [behaviour]
    checks:
      - {label: r, table: controls_correlations, where: {variant: &scorings [paper, no first visits, real transitions], y: optimality}, column: r, above: 0}
  - <<: *behaviour
    id: no-trade-off
    conclusion: Versatile people are also consistent
    checks:
      - {label: r, table: controls_correlations, where: {variant: *scorings, y: consistency}, column: r, above: 0}
  - <<: *behaviour
    id: no-trade-off-cohorts
    conclusion: Versatile people are also consistent
    control: the two cohorts apart
    checks:
      - {label: r, table: controls_correlations, where: {variant: [stuck, not stuck], y: consistency}, column: r, above: 0}
  - <<: *behaviour
    id: beyond-accuracy
    conclusion: That relation is more than the two measures' definitions give
    control: surrogates that differ only in how often they choose well
    checks:
      - {label: people - surrogates, table: controls_surrogates, where: {player: people - accuracy only}, column: r, above: 0}
  - <<: *behaviour
    id: uncertainty-consistency
    conclusion: Without a specific goal, uncertainty lowers consistency
    control: no first visits
    checks:
      - {label: low - high, table: controls_effects, where: &visits {variant: no first visits, measure: consistency, goal_type: nonspecific}, above: 0}
      - {label: share of the paper's, table: controls_effects, where: *visits, column: share, not_below: 0.8}
  - <<: *behaviour
    id: uncertainty-optimality
    conclusion: Without a specific goal, uncertainty lowers optimality
    control: the real transitions, and the unaffected cohort alone
    checks:
      - {label: low - high, table: controls_effects, where: &real {variant: real transitions, measure: optimality, goal_type: nonspecific}, above: 0}
      - {label: share of the paper's, table: controls_effects, where: *real, column: share, not_below: 0.8}
      - {label: unaffected cohort, table: controls_effects, where: {<<: *real, variant: not stuck}, above: 0}
  - <<: *behaviour
    id: robust-under-goals
    conclusion: Under a specific goal, uncertainty leaves optimality and consistency intact
    control: equivalence within 0.05, in each way to score
    checks:
      - {label: low - high, table: controls_effects, where: {variant: *scorings, goal_type: specific}, above: -0.05, below: 0.05}
  - &bold
    id: decodable
    figure: controls_inference
    conclusion: vlPFC, dlPFC and OFC carry the goal and uncertainty
    control: a null that shuffles blocks
    rests_on: [behaviour, bold]
    settings: {controls.permutations: 99, controls.rounds: 5}
    checks:
      - {label: excess over the null, table: controls_nulls, where: &blocks {roi: &frontal [vlPFC, dlPFC, OFC], "null": blocks, target: [goal, uncertainty_specific]}, above: 0}
  - <<: *bold
    id: prevalent
    conclusion: They do so in most people
    control: prevalence
    checks:
      - {label: prevalence, table: controls_nulls, where: *blocks, column: prevalence, above: 0.5}
  - <<: *bold
    id: unconfounded
    conclusion: That is no code for actions, states, reward or time
    control: trials balanced on each
    checks:
      - {label: excess over chance, table: controls_audit, where: &balanced {roi: *frontal, sample: balanced}, above: 0}
      - {label: share that remains, table: controls_audit, where: *balanced, column: share, not_below: 0.8}
  - <<: *bold
    id: factorised
    figure: controls_codes
    conclusion: Goal and uncertainty are separate axes there
    control: single-factor surrogates, the interaction test, and the ceiling of parallelism
    checks:
      - {label: gain over one factor, table: controls_codes, where: [{roi: *frontal, target: uncertainty, source: data - goal only}, {roi: *frontal, target: goal, source: data - uncertainty only}], above: 0}
      - {label: interaction, table: controls_codes, where: {roi: *frontal, target: interaction}, not_above: 0, below: 0.2}
      # Noise shrinks the interaction's share, so a small one confirms nothing. This ratio can.
      - {label: parallelism / ceiling, table: controls_equivalence, where: {roi: *frontal, comparison: parallelism / ceiling}, above: 0.8}
  - <<: *bold
    id: abstract
    figure: controls_codes
    conclusion: The goal's CCGP is comparable to its decoding there
    control: equivalence, within a ratio of 0.8 to 1.25, to the same decoders at their own level
    checks: # shattering trains on twice the trials, so even an additive code falls short of it
      - {label: ratio, table: controls_equivalence, where: {roi: *frontal, comparison: ccgp / within}, above: 0.8, below: 1.25}
  - <<: *bold
    id: parallel
    figure: controls_codes
    conclusion: Goal directions are parallel across uncertainty there
    control: 80% of the reliability ceiling
    checks:
      - {label: ratio, table: controls_equivalence, where: {roi: *frontal, comparison: parallelism / ceiling}, above: 0.8}
  - <<: *bold
    id: brain-behaviour
    figure: "-"
    conclusion: The goal's code in vlPFC and dlPFC goes with behaviour
    control: the bootstrap
    checks:
      - {label: r, table: controls_brain_behaviour, where: {roi: [vlPFC, dlPFC]}, column: r, above: 0}
