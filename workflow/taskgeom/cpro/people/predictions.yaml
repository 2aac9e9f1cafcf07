# The statements that the target judges. docs/reference/architecture.md has the format.
# They were fixed before the networks were looked at.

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
