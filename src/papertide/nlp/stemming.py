"""The one stemmer. It gives a noun and its plural the same stem, and goes no further.

A full stemmer would join "effects" with "effective", and then rules, mutes and reasons would say
what is not so. docs/evaluation/ranking.md compares the choices.
"""

import re
from functools import lru_cache

# Without a dictionary, "caches" may come from "cache" or "cach", and "movies" from "movie" or
# "movy". So singulars pass through the same steps as plurals, and the two meet in one spelling.
# Each step leaves three letters or more, because shorter words are mostly acronyms.
_STEPS = [
    (re.compile(ending), replacement)
    for ending, replacement in (
        (r"(?<=....)sis$", "ses"),  # analysis, analyses
        (r"(?<=..[^s])s$", ""),  # model, models; GPU, GPUs
        (r"(?<=..[au])se$", ""),  # bias, biases; virus, viruses
        (r"(?<=.ch|.sh|.ss|..x|..o)e$", ""),  # cache, caches; process, processes; halo, haloes
        (r"(?<=..)ie$", "y"),  # movie, movies; galaxy, galaxies
        (r"(?<=...)[ei]x$", "ice"),  # matrix, matrices; index, indices, indexes
    )
]
# No ending tells these from "case", "tens" and "views", which the steps are right about.
_SINGULAR_IN_S = re.compile(r"(gas|lens|news)(?:es)?")


@lru_cache(maxsize=1 << 17)
def stem(word: str) -> str:
    """The stem of a word in lower case. It is a key to compare by, and may not be a word."""
    if singular := _SINGULAR_IN_S.fullmatch(word):
        return singular[1]
    for ending, replacement in _STEPS:
        word = ending.sub(replacement, word)
    return word
