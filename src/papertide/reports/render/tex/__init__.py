"""The TeX that stands in titles, abstracts, papers and reviews, made fit to show.

`finding` takes it out of a text. `dialects` rewrites a formula by the tables of `packages`,
`mathml` converts it, and the result becomes HTML in `markup` or plain characters in `linear`.
"""
