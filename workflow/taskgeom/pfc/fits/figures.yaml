fits:
  module: figure
  tables: [fits, fits_participants]
  title: Agents fitted to each person
  text: >-
    a: how well each model predicts a session that it was not fitted to. b, c: whether a fit finds
    the model and the parameters of a simulated player. d: whether a person's fitted model plays as
    they do.
