"""Read LaTeX without running it.

`main_file` finds the paper, `expansion` makes one text of its inputs and macros, `structure` cuts
that text into parts, `prose` renders each part, and `assembly` puts the `Document` together.
"""
