"""Synthetic papers with the proportions of ResearchArcade's graph."""

import datetime as dt
import random

from papertide import Paper
from papertide.core.records.document import (
    Document,
    Figure,
    Mention,
    Paragraph,
    Reference,
    Section,
    Table,
)

PARAGRAPHS, SECTIONS, FIGURES, TABLES, REFERENCES = 120, 9, 13, 5, 30
_PAPERS_A_MONTH = 1_000

_seeded = random.Random(0)
_WORDS = ["".join(_seeded.choices("abcdefghilmnoprstu", k=2 + i % 9)) for i in range(5_000)]
_TEXTS = [" ".join(_seeded.choices(_WORDS, k=60)) for _ in range(2_000)]


def paper_id(number: int) -> str:
    month, place = divmod(number, _PAPERS_A_MONTH)
    return f"{16 + month // 12}{month % 12 + 1:02}.{place:05}"


def title(number: int) -> str:
    return " ".join(
        _WORDS[(number * prime + number // 5_000) % 5_000] for prime in (1, 7, 13, 31, 97)
    )


def synthetic_paper(number: int) -> tuple[Paper, Document]:
    """A third of its references name an earlier paper by id, a third by title, the rest none."""
    chance, arxiv_id = random.Random(number), paper_id(number)
    paper = Paper(
        arxiv_id,
        title(number),
        chance.choice(_TEXTS),
        tuple(" ".join(chance.choices(_WORDS, k=2)) for _ in range(4)),
        ("cs.LG", "stat.ML"),
        dt.date(2000 + int(arxiv_id[:2]), int(arxiv_id[2:4]), 15),
        source="arxiv",
        version=1,
    )
    cited = [chance.randrange(number + 1) for _ in range(REFERENCES)]
    references = tuple(_reference(place, other, chance) for place, other in enumerate(cited))
    paragraphs = tuple(
        Paragraph(text, place * SECTIONS // PARAGRAPHS, _mentions(place), latex=text)
        for place, text in enumerate(chance.choices(_TEXTS, k=PARAGRAPHS))
    )
    return paper, Document(
        "latex",
        paper.title,
        paper.abstract,
        sections=tuple(Section(f"Section {i}") for i in range(SECTIONS)),
        paragraphs=paragraphs,
        figures=tuple(Figure(_TEXTS[i][:150], f"figure{i}", section=1) for i in range(FIGURES)),
        tables=tuple(Table(_TEXTS[i][:150], f"table{i}", section=2) for i in range(TABLES)),
        references=references,
    )


def _reference(place: int, cited: int, chance: random.Random) -> Reference:
    if place % 3 == 2:
        return Reference(f"r{place}", " ".join(chance.choices(_WORDS, k=7)))
    return Reference(f"r{place}", title(cited), arxiv_id="" if place % 3 else paper_id(cited))


def _mentions(place: int) -> tuple[Mention, ...]:
    target, turn = divmod(place, 4)
    if turn == 0:
        return (Mention("citation", f"r{target}", 0, 4, target),)
    if turn == 1 and target < FIGURES:
        return (Mention("figure", f"figure{target}", 0, 4, target),)
    if turn == 2 and target < TABLES:
        return (Mention("table", f"table{target}", 0, 4, target),)
    return ()
