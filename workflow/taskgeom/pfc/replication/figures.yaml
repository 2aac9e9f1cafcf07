replication:
  module: figure
  tables: [replication]
  title: Study 2's behaviour in a second cohort
  text: >-
    a: how much high uncertainty lowers optimality and consistency, with and without a specific goal.
    b: how the three measures correlate across people. c: people's lead over each kind of agent. d:
    one effect of a, in those who met the task's stated probabilities and in those who did not. The
    second cohort was recruited for a study of subclinical depression.
