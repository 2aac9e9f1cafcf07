# What the targets beyond the papers ask, fixed before their networks were looked at.
#
# A statement is judged once for each value of the column `by`. Its checks are those of
# conclusions.yaml: it holds if every 95% interval lies on the stated side, does not hold if one
# lies wholly on the other, and is otherwise undecided. The first check's rows decide for which
# values it is judged.

people:
  by: who
  statements:
    - id: closure
      statement: Within every logic rule, closure trials are decided sooner than integration trials
      checks:
        - {label: benefit, table: people, where: {measure: benefit, part: [AND, NAND, OR, NOR]}, above: 0}
    - id: closure-same-answer
      statement: They are also decided sooner than integration trials that have the same answer
      checks:
        - {label: mean benefit, table: people, where: {measure: benefit_same_answer, part: mean}, above: 0}
    - id: difficulty
      statement: In new contexts, accuracy falls in people's order, from BOTH to NOT BOTH
      checks:
        - {label: BOTH - NOT BOTH, table: people, where: {measure: accuracy, part: AND - NAND}, above: 0}
        - {label: Kendall's tau, table: people, where: {measure: accuracy, part: order}, above: 0}
    - id: learning
      statement: The logic rules are learnt in that order
      checks:
        - {label: BOTH - NOT BOTH, table: people, where: {measure: learning, part: AND - NAND}, above: 0}
        - {label: Kendall's tau, table: people, where: {measure: learning, part: order}, above: 0}
    - id: errors
      statement: Most errors in new contexts are the wrong finger of the correct hand
      checks:
        - {label: share on the wrong hand, table: people, where: {measure: wrong_hand}, below: 0.5}
    - id: practice
      statement: After four contexts, new ones are solved better than by ignoring the stimuli
      checks:
        - {label: accuracy, table: people, where: {measure: practice, part: "4"}, above: 0.75}

# The paper's claims about people. Unlike the rest of this file, these were written with the second
# cohort's means known. "Intact" is within 0.05, the smallest fall that the paper reports as one.
replication:
  by: cohort
  statements:
    - id: optimality-specific
      statement: Under a specific goal, uncertainty leaves optimality intact
      checks:
        - {label: low - high, table: replication, where: {statistic: effect, measure: optimality, part: specific}, above: -0.05, below: 0.05}
    - id: optimality-nonspecific
      statement: Without a specific goal, uncertainty lowers optimality
      checks:
        - {label: low - high, table: replication, where: {statistic: effect, measure: optimality, part: nonspecific}, above: 0}
    - id: consistency-specific
      statement: Under a specific goal, uncertainty leaves consistency intact
      checks:
        - {label: low - high, table: replication, where: {statistic: effect, measure: consistency, part: specific}, above: -0.05, below: 0.05}
    - id: consistency-nonspecific
      statement: Without a specific goal, uncertainty lowers consistency
      checks:
        - {label: low - high, table: replication, where: {statistic: effect, measure: consistency, part: nonspecific}, above: 0}
    - id: humans
      statement: Versatility (V), consistency (C) and optimality (O) go together
      checks:
        - {label: V-O, table: replication, where: {statistic: correlation, measure: versatility, part: optimality}, above: 0}
        - {label: C-O, table: replication, where: {statistic: correlation, measure: consistency, part: optimality}, above: 0}
        - {label: V-C, table: replication, where: {statistic: correlation, measure: versatility, part: consistency}, above: 0}
    - id: humans-lead
      statement: People are both more versatile and more consistent than either kind of agent
      checks:
        - {label: lead in versatility, table: replication, where: {statistic: lead, measure: versatility}, above: 0}
        - {label: lead in consistency, table: replication, where: {statistic: lead, measure: consistency}, above: 0}

policies:
  by: family
  statements:
    # Checks of the learner and of the planted codes.
    - id: learns-specific
      statement: "Check: under specific goals, a trial loses under one point to the optimal policy"
      checks:
        - {label: regret, table: policies, where: {family: [compressed, factorised, nonlinear, recurrent], test: intact, trials: specific, measure: regret}, below: 1}
    - id: learns-nonspecific
      statement: "Check: so it does under the non-specific goal, if uncertainty is told"
      checks:
        - {label: regret, table: policies, where: {family: [factorised, nonlinear], test: intact, trials: nonspecific, measure: regret}, below: 1}
    - id: planted-compressed
      statement: "Check: the compressed code carries the goal and not uncertainty"
      checks:
        - {label: goal, table: policies, where: {family: compressed, trials: shattering, measure: goal}, above: 0.55}
        - {label: uncertainty, table: policies, where: {trials: shattering, measure: uncertainty}, above: 0.45, below: 0.55}
    - id: planted-factorised
      statement: "Check: the factorised code is more abstract than the nonlinear one, and shatters less"
      checks:
        - {label: CCGP and parallelism, table: policies, where: {family: factorised - nonlinear, measure: [ccgp, parallelism]}, above: 0}
        - {label: nonlinear dichotomies, table: policies, where: {trials: shattering, measure: nonlinear}, below: 0}
    # The paper's idea.
    - id: flexible
      statement: Under the non-specific goal, a factorised code is more optimal than a compressed one
      checks:
        - {label: optimality, table: policies, where: {family: factorised - compressed, test: intact, trials: nonspecific, measure: optimality}, above: 0}
    - id: untrained
      statement: In a combination that was never trained, a factorised code is the more optimal and consistent
      checks:
        - {label: optimality, table: policies, where: {family: [factorised - compressed, factorised - nonlinear], test: untrained, trials: left_out, measure: optimality}, above: 0}
        - {label: consistency, table: policies, where: {test: untrained, trials: left_out, measure: consistency}, above: 0}
    - id: wrong
      statement: When the uncertainty signal is wrong, a factorised code stays more optimal and consistent under specific goals than a nonlinear one
      checks:
        - {label: optimality, table: policies, where: {family: factorised - nonlinear, test: wrong, trials: specific, measure: optimality}, above: 0}
        - {label: consistency, table: policies, where: {test: wrong, trials: specific, measure: consistency}, above: 0}
    - id: noisy
      statement: So it does when the signal is noise
      checks:
        - {label: optimality, table: policies, where: {family: factorised - nonlinear, test: noisy, trials: specific, measure: optimality}, above: 0}
        - {label: consistency, table: policies, where: {test: noisy, trials: specific, measure: consistency}, above: 0}
    - id: ccgp-and-behaviour
      statement: Across networks, the goal's CCGP goes with all three behavioural measures
      checks:
        - {label: r with optimality, table: policies, where: {test: correlation, measure: optimality}, above: 0}
        - {label: versatility, table: policies, where: {test: correlation, measure: versatility}, above: 0}
        - {label: consistency, table: policies, where: {test: correlation, measure: consistency}, above: 0}
    # What a network that is not told uncertainty learns.
    - id: infers
      statement: It infers uncertainty, and so beats every policy that ignores it
      checks:
        - {label: regret less the best blind policy's, table: policies, where: {family: recurrent, test: intact, measure: regret - blind}, below: 0}
    - id: factorises
      statement: It carries uncertainty, and its goal code generalises across uncertainty as well as within it
      checks:
        - {label: uncertainty, table: policies, where: {family: recurrent, trials: shattering, measure: uncertainty}, above: 0.5}
        - {label: CCGP - within, table: policies, where: {measure: ccgp - within}, above: -0.05}
    - id: uncertainty-needs-a-goal
      statement: Like the paper's prefrontal regions, it carries uncertainty better under a specific goal
      checks:
        - {label: specific - non-specific, table: policies, where: {family: recurrent, measure: uncertainty_specific - uncertainty_nonspecific}, above: 0}
