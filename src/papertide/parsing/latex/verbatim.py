"""The first pass over a file: drop its comments, and shield text that is to be taken literally.

Shielding swaps each special character for a private one, so that no later pass needs to know
where verbatim text is. `unshield` swaps them back.
"""

import re

LISTINGS = ("verbatim", "Verbatim", "lstlisting", "minted", "spverbatim", "tcblisting", "BVerbatim")
_HIDDEN = ("comment", "filecontents", "CCSXML")
_SPECIAL = "\\{}$&#^_~%`'-\n"
_SHIELD = {ord(character): 0xE100 + ord(character) for character in _SPECIAL}
_UNSHIELD = {private: special for special, private in _SHIELD.items()}
_SHIELDED = re.compile("[\ue100-\ue17f]")
# Control characters mean nothing in a paper, and a database may refuse them.
_RESERVED = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\ue000-\ue17f]")
_OWN_LISTING = re.compile(
    r"\\(?:lstnewenvironment|DefineVerbatimEnvironment|newtcblisting)(?:\[[^\]]*\])?\{(\w+)\}"
)
_EMBEDDED_FILE = re.compile(
    r"(?sm)^[ \t]*\\begin\{filecontents\*?\}(?:\[[^\]]*\])?\{([^{}]+)\}(.*?)\\end\{filecontents"
)


class Cleaner:
    """One for each paper, since a paper may declare verbatim environments of its own."""

    def __init__(self) -> None:
        self.listings = set(LISTINGS)
        self.embedded_files: dict[str, str] = {}

    def clean(self, source: str) -> str:
        self.listings.update(_OWN_LISTING.findall(source))
        if "{filecontents" in source:
            self.embedded_files.update(_EMBEDDED_FILE.findall(source))
        environments = "|".join([*sorted(self.listings), *_HIDDEN])
        tokens = re.compile(
            r"%[^\n]*(?:\n(?![ \t]*\n)[ \t]*)?|\\(?:[\\%]|(?P<word>[a-zA-Z]+)(?=%)"
            rf"|begin\s*\{{(?P<name>(?:{environments})\*?)\}}(?:\[[^\]]*\])?"
            r"(?P<block>(?s:.*?))\\end\s*\{(?P=name)\}"
            r"|(?:verb\*?|lstinline(?:\[[^\]]*\])?)(?P<edge>[^\sa-zA-Z*{}\\])(?P<code>.*?)(?P=edge)"
            r"|(?:url|href|path|nolinkurl|lstinline)\{(?P<link>[^{}#\n]*(?:#[^\d{}\n][^{}\n]*)?)\})"
        )
        return tokens.sub(_replace, without_reserved(source))


def _replace(token: re.Match[str]) -> str:
    if token[0][0] == "%":
        return ""
    if token["word"]:  # The comment that follows was what ended the command's name.
        return token[0] + " "
    if token["name"] and token["name"].rstrip("*") in _HIDDEN:
        return ""
    for group in ("block", "code", "link"):
        literal = token[group]
        # A link may be built from a macro, and its authors may have escaped what needs no escape.
        if literal and not (group == "link" and "\\" in literal):
            start, end = (place - token.start() for place in token.span(group))
            return token[0][:start] + literal.translate(_SHIELD) + token[0][end:]
    return token[0]


def without_reserved(text: str) -> str:
    return _RESERVED.sub("", text)


def unshield(text: str) -> str:
    return text.translate(_UNSHIELD) if _SHIELDED.search(text) else text
