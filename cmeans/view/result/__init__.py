"""The end of a run as pieces of HTML, for Watch's Result and for any page that stands alone.

`pieces.pieces(dataset, history, t, names)` gives them all, and `pieces.Pieces` says what each is:
the figures, why the run ended, a card for each cluster, the centers, a mixture's covariances, the
confusion table, the mix of each text column, and the rarer scores. None needs a script.

`pieces.styles()` is the style sheet of the cards, which also print. The figures and the tables are
those of `view.markup`, so a page styles ``cm-figures``, ``cm-tables`` and ``cm-table`` itself.
"""
