"""Titles and abstracts as a person would type them: La$_3$Ni$_2$O$_7$ is La3Ni2O7.

The result is for matching and naming. It runs on every paper of a day, so it is one pass of a
pattern, and not the LaTeX parser.
"""

import re
import unicodedata

_GREEK = {
    unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda"): letter
    for letter in "αβγδεζηθικλμνξοπρστυφχψω"
}
_GREEK_NAMES = str.maketrans({letter: name for name, letter in _GREEK.items()})
_ACCENTS = dict(
    zip(
        "`'^~=u.\"Hvc",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030b\u030c\u0327",
        strict=True,
    )
)
_STYLE = re.compile(r"(?:text|math)[a-z]*|emph?|it|bf|rm|sf|sc|tt|cal|bm|ce|mbox|underline")

_MAY_HAVE_MARKUP = re.compile(r"[\\$_^{}*]|://")
_MARKUP = re.compile(
    r"""(?P<unread> https?://\S+ | \\(?:cite[a-z]*|ref|label)\{[^{}]*\} )
      | \\(?P<accent> [`'^~=."] | [uHvc](?=\{) ) \{?\\? (?P<letter> [A-Za-z] )
      | \\(?P<command> [A-Za-z]+ ) [ ]?
      | (?<![\w*$^{]) \*+ (?P<emphasised> \w[^*$\\]* ) \*+
      | \\(?=\#) | [$_^{}]""",
    re.VERBOSE,
)


def without_markup(text: str) -> str:
    if _MAY_HAVE_MARKUP.search(text):
        text = _MARKUP.sub(_typed, text)
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def with_greek_names(folded: str) -> str:
    """Spell out the Greek letters of a text in lower case, as those who type "Lyman-alpha" do."""
    return folded if folded.isascii() else folded.translate(_GREEK_NAMES)


def _typed(markup: re.Match[str]) -> str:
    if markup["accent"]:
        return markup["letter"] + _ACCENTS[markup["accent"]]
    if command := markup["command"]:
        name = command.removeprefix("var")
        if letter := _GREEK.get(name.lower()):
            return letter.upper() if name[0].isupper() else letter
        # Any other symbol, such as \odot or \times, is no word, and ends the phrase.
        return "" if _STYLE.fullmatch(command) else " , "
    return " " if markup["unread"] else markup["emphasised"] or ""
