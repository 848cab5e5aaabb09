"""The reading list as BibTeX."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from papertide.core.records.ids import arxiv_id
from papertide.core.records.paper import Paper
from papertide.core.text import tidy, words

_MATHEMATICS = re.compile(r"(?<!\\)(\$[^$]+\$)")


def to_bibtex(papers: Iterable[Paper], notes: Mapping[str, str] | None = None) -> str:
    """`notes` are the reader's, by paper. Reference managers import them from `annote`."""
    from bibtexparser.entrypoint import write_string
    from bibtexparser.library import Library
    from bibtexparser.model import Block, Entry, Field

    used: Counter[str] = Counter()
    entries: list[Block] = []
    for paper in papers:
        key = _key(paper)
        used[key] += 1
        values = _fields(paper) | {"annote": _escaped(tidy((notes or {}).get(paper.id, "")))}
        fields = [Field(name, value) for name, value in values.items() if value]
        kind = "article" if paper.venue else "misc"
        entries.append(Entry(kind, key if used[key] == 1 else f"{key}-{used[key]}", fields))
    return write_string(Library(entries))


def _key(paper: Paper) -> str:
    family = words(paper.authors[0])[-1:] if paper.authors else []
    telling = [word for word in words(paper.title) if len(word) > 3][:1]
    year = [str(paper.date.year)] if paper.date else []
    return re.sub(r"[^a-z0-9]", "", "".join(family + year + telling)) or "paper"


def _fields(paper: Paper) -> dict[str, str]:
    is_arxiv = arxiv_id(paper.id) is not None
    # Braces keep a team in one piece, where BibTeX would look for a family name.
    authors = [
        f"{{{name}}}" if re.search(r"(?i),| and |collaboration|consortium|team", name) else name
        for name in map(_escaped, paper.authors)
    ]
    return {
        "title": f"{{{_escaped(paper.title)}}}",
        "author": " and ".join(authors),
        "journal": _escaped(paper.venue),
        "year": str(paper.date.year) if paper.date else "",
        "eprint": paper.id * is_arxiv,
        "archiveprefix": "arXiv" * is_arxiv,
        "primaryclass": "".join(paper.categories[:1]) * is_arxiv,
        "doi": re.sub(r"[{}\\]", "", paper.doi),
        "url": re.sub(r"[{}\\]", "", paper.link),
    }


def _escaped(text: str) -> str:
    """Mathematics stays as it is. An unpaired brace would swallow the entries that follow."""
    depth = 0
    for brace in re.findall(r"[{}]", text):
        depth += 1 if brace == "{" else -1
        if depth < 0:
            break
    if depth:
        text = re.sub(r"\\?[{}]", "", text)
    pieces = _MATHEMATICS.split(text.rstrip("\\"))
    pieces[::2] = [re.sub(r"(?<!\\)([&%#_$])", r"\\\1", piece) for piece in pieces[::2]]
    return "".join(pieces)
