import json

import pytest

from papertide.core.errors import InputError
from papertide.sources.libraries import read_library

TITLE = "Gödel and the turning of tides"
BIBTEX = r"""@string{ada = "Quill, Ada"}
@Article{a, Title = {G{\"o}del and the {{turning}} of tides}, year = 2025,
  author = ada # " and de Reed, Bo and others", doi = {10.1234/A\_b}, title = {Again},
  eprint = {2501.00010v2}, primaryClass = {cs.RO}}"""
RIS = f"""Exported today\nTY - JOUR\nTI\xa0 – {TITLE}\nAU  - Quill, Ada\nAU  - de Reed, Bo
PY  - 2025///\nDO  - 10.1234/a_b\nUR  - https://arxiv.org/abs/2501.00010
KW  - Computer Science - Robotics"""
CSL = json.dumps(
    {
        "title": TITLE,
        "author": [
            {"literal": "Ada Quill"},
            {"given": "Bo", "non-dropping-particle": "de", "family": "Reed"},
        ],
        "issued": {"date-parts": [[2025]]},
        "DOI": "10.1234/a_b",
        "note": "arXiv:2501.00010 [cs.RO]",
    }
)
CSV = f"""My library\n\nTITLE;Author;Date;DOI;Extra\n;;;;
{TITLE};"Quill, Ada; de Reed, Bo";03/04/2025;10.1234/a_b;arXiv: 2501.00010 [cs.RO]\n"""


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", [BIBTEX, RIS, CSL, CSV], ids=["bibtex", "ris", "csl", "csv"])
def test_every_format_gives_the_same_paper(saved, text, encoding):
    export = read_library(saved("export", text.replace("\n", "\r\n").encode(encoding)))
    [paper] = export.papers
    assert (paper.id, paper.doi, paper.title) == ("2501.00010", "10.1234/a_b", TITLE)
    assert (paper.authors, paper.categories) == (("Ada Quill", "Bo de Reed"), ("cs.RO",))
    assert (str(paper.date), paper.source, export.left_out) == ("2025-01-01", "library", {})


def test_books_are_used_and_the_rest_is_accounted_for(saved):
    text = """@book{a, title={Introduction}, author={Ada Quill}}
@book{a, title={Introduction}, author={Bo Reed}}
@misc{b, author={Ada Quill}}
@misc{c, title={Never closed
@article{d, title={How eels find the sea}, abstract={By smell.}}
@article{e, title={How Eels Find the Sea}, journal={CoRR}, volume={abs/2501.00010}}"""
    export = read_library(saved("a.bib", text))
    assert len(export.papers) == 3
    assert (export.papers[2].id, export.papers[2].abstract) == ("2501.00010", "By smell.")
    assert export.left_out == {"without a title": 1, "damaged": 1, "repeated": 1}


def test_strings_cannot_grow_without_end(saved):
    doubling = '@string{s = "eel "}\n' + "@string{s = s # s}\n" * 60
    [paper] = read_library(saved("a.bib", doubling + "@misc{a, title={Eels}, abstract=s}")).papers
    assert len(paper.abstract) <= 200_000


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("Dear diary", "is not BibTeX"),
        ('[{"title": ', "not valid JSON"),
        ('[{"title": {}, "author": 3, "issued": []}]', "1 without a title"),
    ],
)
def test_what_is_no_library_says_why(saved, text, cause):
    with pytest.raises(InputError, match=cause):
        read_library(saved("export", text))


def test_real_exports(real_data):
    exports = {path.name: read_library(path) for path in real_data.glob("streams/libraries/*/*")}
    counts = {
        name: len(each.papers) + sum(each.left_out.values()) for name, each in exports.items()
    }
    assert (len(counts), sum(counts.values())) == (18, 2100)
    assert not any("damaged" in export.left_out for export in exports.values())
