# The statements that the target judges. docs/reference/architecture.md has the format.
# They were fixed before the networks were looked at.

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
