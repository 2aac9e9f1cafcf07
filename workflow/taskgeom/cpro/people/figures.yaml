people:
  module: figure
  tables: [people]
  title: People beside networks on the C-PRO task
  text: >-
    a, b: how much sooner a correct answer comes when the first stimulus settles it, under each logic
    rule. c: accuracy under each rule, in contexts that were never practised. d: which rules the
    networks learn first. e: how many errors are made with the wrong hand. f: accuracy in new
    contexts, against the number that were practised.
