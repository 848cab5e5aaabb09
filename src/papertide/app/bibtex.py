"""Papers as BibTeX that LaTeX compiles, whatever their titles hold."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping

from bibtexparser.entrypoint import write_string
from bibtexparser.library import Library
from bibtexparser.model import Block, Entry, Field, Preamble
from pylatexenc.latexencode import get_builtin_uni2latex_dict

from papertide.core.records.paper import Paper, arxiv_id
from papertide.core.text import FORMULA, tidy, words
from papertide.reports.render.tex.finding import words_and_formulas
from papertide.reports.render.tex.linear import in_plain_characters
from papertide.reports.render.tex.mathml import typeset
from papertide.sources.names import is_group

_KNOWN = {chr(code): command for code, command in get_builtin_uni2latex_dict().items()}
_COMMANDS = {
    **{sign: command for sign, command in _KNOWN.items() if "cyr" not in command.lower()},
    **{sign: rf"\ensuremath{{{_KNOWN[sign]}}}" for sign in "ɛΐϒ♭♮♯"},
    # BibTeX counts a brace even after a backslash.
    **{"{": r"\textbraceleft", "}": r"\textbraceright", "|": r"\textbar"},
    **{"<": r"\textless", ">": r"\textgreater"},
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030c\u0323\u0327",
        "`'^~=u.\"vdc",
        strict=True,
    )
)
_ONLY_IN_T1 = re.compile(r"\\(k|DH|dh|DJ|dj|NG|ng|TH|th|guil\w+|quote\w*base)(?![a-zA-Z])")
_IN_MATHEMATICS = re.compile(rf"{FORMULA.pattern}|\\ensuremath\{{(?P<symbol>\\\w+\{{?)")
_COMMAND = re.compile(r"\\\\|\\([a-zA-Z]+)(\{?)")
# What cannot stand within a line, or is an error without a package and can have no stand-in.
_REFUSED = re.compile(
    r"\\(?:begin|end|unicode|tag|label|Box|Diamond|Join|leadsto|mho|(?:un)?[lr]hd)\b"
    r"|\\\\|(?<!\\)[%#&$]"
)


def to_bibtex(papers: Iterable[Paper], notes: Mapping[str, str] | None = None) -> str:
    """`notes` are the reader's, by paper. Reference managers import them from `annote`."""
    used: Counter[str] = Counter()
    blocks: list[Block] = []
    texts: list[str] = []
    for paper in papers:
        key = _key(paper)
        used[key] += 1
        values = _fields(paper) | {"annote": _latex((notes or {}).get(paper.id, ""))}
        fields = [Field(name, value) for name, value in values.items() if value]
        kind = "article" if paper.venue else "misc"
        blocks.append(Entry(kind, key if used[key] == 1 else f"{key}-{used[key]}", fields))
        texts += values.values()
    if stand_ins := _stand_ins(texts):
        blocks.insert(0, Preamble('"' + "\n  ".join(stand_ins) + '"'))
    return write_string(Library(blocks))


def _key(paper: Paper) -> str:
    family = words(paper.authors[0])[-1:] if paper.authors else []
    telling = [word for word in words(paper.title) if len(word) > 3][:1]
    year = [str(paper.date.year)] if paper.date else []
    return re.sub(r"[^a-z0-9]", "", "".join(family + year + telling)) or "paper"


def _fields(paper: Paper) -> dict[str, str]:
    on_arxiv = {
        "eprint": paper.id,
        "archiveprefix": "arXiv",
        "primaryclass": _latex(paper.categories[0]) if paper.categories else "",
    }
    return {
        "title": f"{{{_latex(paper.title)}}}",
        "author": " and ".join(map(_name, paper.authors)),
        "journal": _latex(paper.venue),
        "year": str(paper.date.year) if paper.date else "",
        **(on_arxiv if arxiv_id(paper.id) else {}),
        "doi": re.sub(r"[{}\\]", "", paper.doi),
        "url": re.sub(r"[{}\\]", "", paper.link),
    }


def _name(name: str) -> str:
    """Braces keep a team in one piece, where BibTeX would look for a family name."""
    text = _characters(name)
    return f"{{{text}}}" if is_group(name) or re.search(r"(?i),|\band\b", name) else text


def _latex(text: str) -> str:
    return "".join(
        _characters(piece) if isinstance(piece, str) else _formula(piece.latex)
        for piece in words_and_formulas(tidy(text), is_verbatim=True)
    )


def _formula(latex: str) -> str:
    """As it was written. One with a fault, or its author's own macro, as it is shown."""
    if _REFUSED.search(latex) or not typeset(latex).is_exact:
        return _characters(in_plain_characters(f"\\({latex}\\)"))
    latex = latex.replace(r"\{", r"\lbrace ").replace(r"\}", r"\rbrace ")
    return "${}$".format(re.sub(r"[^ -~]", lambda sign: _in_formula(sign[0]), latex))


def _in_formula(character: str) -> str:
    command = _character(character)
    return command if command.startswith(r"{\ensuremath") else rf"{{\mbox{{{command}}}}}"


def _characters(text: str) -> str:
    return "".join(map(_character, unicodedata.normalize("NFC", text)))


def _character(character: str) -> str:
    """Letters of other scripts stay, since no command sets them. Emoji and the like are dropped."""
    if character in "&%#_$":
        return f"\\{character}"
    if character in _COMMANDS:
        return f"{{{_COMMANDS[character]}}}"
    base, *rest = list(unicodedata.normalize("NFKD", character))
    if base.isalpha() and not unicodedata.name(base, "").startswith(("LATIN", "GREEK")):
        return character
    if base == character:
        return character if character.isascii() or character.isalnum() else ""
    text = _character(base)
    for part in rest:
        is_accent = part in _ACCENTS and base.isascii()
        text = f"{{\\{_ACCENTS[part]}{{{text}}}}}" if is_accent else text + _character(part)
    return text


def _stand_ins(texts: Iterable[str]) -> list[str]:
    """Definitions that hold only where the document has not loaded a command's package."""
    lines: set[str] = set()
    for text in texts:
        formulas = (found["symbol"] or found[0] for found in _IN_MATHEMATICS.finditer(text))
        for name, argument in _COMMAND.findall(" ".join(formulas)):
            if name:
                body = "" if argument else rf"\mathrm{{{name}}}"
                lines.add(rf"\providecommand{{\{name}}}{{{body}}}")
        for name in _ONLY_IN_T1.findall(text):
            use = r"\UseTextAccent" if name == "k" else r"\UseTextSymbol"
            lines.add(rf"\ProvideTextCommandDefault{{\{name}}}{{{use}{{T1}}{{\{name}}}}}")
    return sorted(lines)
