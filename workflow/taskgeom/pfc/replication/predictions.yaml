# The statements that the target judges. docs/reference/architecture.md has the format.
# These are the paper's claims about people, and were written with the second cohort's means known.
# "Intact" is within 0.05, the smallest fall that the paper reports as one.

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
