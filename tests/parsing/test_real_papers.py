import json

import pytest

from papertide.core.text import title_key
from papertide.parsing import parse_file


def index(folder):
    return [json.loads(line) for line in (folder / "index.jsonl").read_text("utf-8").splitlines()]


def test_a_sample_of_sources_gives_consistent_documents(real_data):
    folder = real_data / "fulltext" / "latex"
    for entry in index(folder)[::12]:
        document = parse_file(folder / entry["file"])
        assert document.title and document.paragraphs, entry["file"]
        for paragraph in document.paragraphs:
            assert paragraph.latex
            for mention in paragraph.mentions:
                assert 0 <= mention.start < mention.end <= len(paragraph.text)
                if mention.kind == "citation" and mention.target is not None:
                    assert document.references[mention.target].key == mention.key


@pytest.mark.parametrize("columns", [1, 2])
def test_a_pdf_agrees_with_its_source(columns, real_data):
    folder = real_data / "fulltext"
    pairs = [e for e in index(folder / "pdf") if e["latex_file"] and e["columns"] == columns]
    entry = min(pairs, key=lambda each: each["pages"])
    pdf, source = (
        parse_file(folder / "pdf" / entry["file"]),
        parse_file(folder / entry["latex_file"]),
    )
    assert title_key(pdf.title) == title_key(source.title)
    assert [author.name for author in pdf.authors] == [author.name for author in source.authors]
    assert len(pdf.references) == len(source.references)
    assert len(pdf.figures) == len(source.figures)
