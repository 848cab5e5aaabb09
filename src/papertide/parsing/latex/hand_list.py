"""Citations that are typed into the text, and references that are only paragraphs."""

import re
from dataclasses import replace

from papertide.core.records.document import Paragraph, Reference
from papertide.parsing.entries import read_entry
from papertide.parsing.mentions import Entry, MentionFinder

_LABEL = re.compile(r"\[([^\[\]]{1,20})\]\s*|(\d{1,3})[.)]\s+")


def read_hand_list(
    items: list[str], body: list[Paragraph]
) -> tuple[list[Reference], list[Paragraph]]:
    """The references, and the body with its citations of them marked."""
    entries = []
    for number, text in enumerate(filter(None, items), 1):
        label = _LABEL.match(text)
        reference = read_entry(f"ref-{number}", text[label.end() if label else 0 :])
        entries.append(Entry((label[1] or label[2]) if label else "", reference))
    return [entry.reference for entry in entries], _linked(entries, body)


def link_typed_citations(references: list[Reference], body: list[Paragraph]) -> list[Paragraph]:
    """A paper that never uses `\\cite` may still name its references by author and year."""
    if not references or any(paragraph.cites for paragraph in body):
        return body
    return _linked([Entry("", reference) for reference in references], body)


def _linked(entries: list[Entry], body: list[Paragraph]) -> list[Paragraph]:
    finder = MentionFinder(entries)
    return [replace(p, mentions=finder.find(p.text, p.mentions)) for p in body]
