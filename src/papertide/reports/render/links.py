"""A paper's text as HTML that can be followed: equations are displayed, and mentions are links."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from markupsafe import Markup

from papertide.core.records.document import Document, Figure, Mention, Paragraph, Table
from papertide.core.text import shortened, with_formulas_masked
from papertide.parsing.references import MentionFinder
from papertide.reports.render import readable
from papertide.reports.render.html import Inset, marked, span_of
from papertide.reports.render.tex.markup import formula_html

_LONGEST_PREVIEW = 240
_LOOK_BACK = 40
_NOUN = re.compile(
    r"(?i)\b(?:fig(?:ure)?|tab(?:le)?|eq(?:n|uation)?|sec(?:t|tion)?|appendix)s?\.? ?\(?$"
)
_NAMED_EQUATION = re.compile(r"(?i)\beq(?:n|uation)?s?\.? ?\(?((?:[A-Z]\.?)?\d+(?:\.\d+)?[a-z]?)\b")
_IN_ANOTHER_WORK = re.compile(
    r"\)?\w? (?:of|in|from) (?:\[|Refs?\b|[A-Z]\w+ (?:et al|and|&|[\[(]))|[^\[]*\]"
)
_BRACKETED_NUMBERS = re.compile(r"\[\d[\d, ]*\]")
_STATEMENT = re.compile(r"([A-Z][a-z]+) ((?:[A-Z]\.)?\d+(?:\.\d+)*)(?:\. | \()")
_LAST_WORD = re.compile(r"(\w+?)s? $")


class LinkedText:
    """The anchors are those of the paper's page, such as `figure-2`, which count from 1."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._finder = MentionFinder((), document.figures, document.tables, document.sections)
        self._labelled = {mention.kind for part in document.paragraphs for mention in part.mentions}

    def paragraph(self, position: int, quotes: Mapping[str, str]) -> Markup:
        """With each quote marked, under its anchor."""
        paragraph = self._document.paragraphs[position]
        text = paragraph.text
        # Where a paper has labels for its own figures, one that is typed by hand is another's.
        typed = (found for found in self._typed(text) if found.kind not in self._labelled)
        links = self._links(text, [*paragraph.mentions, *typed], position)
        spans = [span_of(text, quote, anchor) for anchor, quote in quotes.items()]
        return marked(text, spans, [*_displays(paragraph, position), *links], is_verbatim=True)

    def sentence(self, text: str, paragraph: int | None = None) -> Markup:
        """Words about the paper, or a quote from the paragraph at that position."""
        source = self._document.paragraphs[paragraph:][:1] if paragraph is not None else ()
        at = source[0].text.find(text) if source else -1
        if at < 0:
            return marked(text, (), self._links(text, list(self._typed(text)), 0))
        mentions = [
            Mention(found.kind, found.key, found.start - at, found.end - at, found.target)
            for found in source[0].mentions
            if at <= found.start and found.end <= at + len(text)
        ]
        return marked(text, (), self._links(text, mentions, paragraph or 0), is_verbatim=True)

    def within(self, text: str, part: Figure | Table) -> Markup:
        """A caption or a cell, of whose citations only the keys are stored."""
        works = self._document.references
        citations = [
            Mention("citation", "", *number.span(), int(number[0]) - 1)
            for brackets in _BRACKETED_NUMBERS.finditer(text)
            for number in re.compile(r"\d{1,5}").finditer(text, *brackets.span())
            if any(work.key in part.cites for work in works[int(number[0]) - 1 : int(number[0])])
        ]
        links = self._links(text, [*citations, *self._typed(text)], 0)
        return marked(text, (), links, is_verbatim=True)

    def _typed(self, text: str) -> Iterator[Mention]:
        equations = (
            Mention("equation", "", *name.span(1)) for name in _NAMED_EQUATION.finditer(text)
        )
        for mention in (*self._finder.find(text), *equations):
            if not _IN_ANOTHER_WORK.match(text, mention.end, mention.end + _LOOK_BACK):
                yield mention

    def _links(self, text: str, mentions: Sequence[Mention], position: int) -> list[Inset]:
        masked, links, reached = with_formulas_masked(text) if mentions else text, [], 0
        for mention in sorted(mentions, key=lambda mention: mention.start):
            start, end = mention.start, mention.end
            before = text[max(start - _LOOK_BACK, reached) : start]
            is_free = start >= reached and masked[start:end] == text[start:end]
            if not (
                is_free and (target := self._target(mention, before, text[start:end], position))
            ):
                continue
            if noun := _NOUN.search(before):  # A digit alone is hard to hit with a finger.
                start -= len(noun[0])
                end += noun[0].endswith("(") and text.startswith(")", end)
            anchor, preview = target
            link = Markup('<a class="mention" href="#{}" title="{}">{}</a>').format(
                anchor, shortened(readable(preview), _LONGEST_PREVIEW), text[start:end]
            )
            links.append(Inset(start, end, link))
            reached = end
        return links

    def _target(
        self, mention: Mention, before: str, number: str, position: int
    ) -> tuple[str, str] | None:
        """The anchor of what is mentioned, and its text."""
        document, at = self._document, mention.target
        match mention.kind:
            case "citation" if at is not None:
                work = document.references[at]
                return f"reference-{at + 1}", work.text or work.title
            case "figure" | "table" if at is not None:
                part = (document.figures if mention.kind == "figure" else document.tables)[at]
                return f"{mention.kind}-{at + 1}", part.caption
            case "section" if at is not None:
                return f"section-{at + 1}", document.sections[at].title
            case "equation":
                return self._equation(number.removeprefix("(").removesuffix(")"), position)
        noun = _LAST_WORD.search(before)
        return self._statements.get((noun[1].lower(), number)) if noun else None

    def _equation(self, number: str, position: int) -> tuple[str, str] | None:
        """Of two with one number, the last before the mention is meant. (3) leads to (3a)."""
        found = self._equations.get(number) or self._equations.get(f"{number}a", [])
        earlier = [equation for equation in found if equation[0] <= position]
        return next((equation[1:] for equation in (*reversed(earlier), *found)), None)

    @cached_property
    def _equations(self) -> dict[str, list[tuple[int, str, str]]]:
        """By number: the position of its paragraph, its anchor and its formula."""
        found: dict[str, list[tuple[int, str, str]]] = {}
        for position, paragraph in enumerate(self._document.paragraphs):
            for place, equation in enumerate(paragraph.equations):
                formula = paragraph.text[equation.start : equation.end]
                for number in filter(None, equation.numbers):
                    found.setdefault(number, []).append(
                        (position, _anchor(position, place), formula)
                    )
        return found

    @cached_property
    def _statements(self) -> dict[tuple[str, str], tuple[str, str]]:
        """The paragraphs that open as "Lemma 2.1." or "Algorithm 1." do."""
        return {
            (name[1].lower(), name[2]): (f"paragraph-{number}", paragraph.text)
            for number, paragraph in reversed(list(enumerate(self._document.paragraphs, 1)))
            if (name := _STATEMENT.match(paragraph.text))
        }


def _displays(paragraph: Paragraph, position: int) -> Iterator[Inset]:
    for place, equation in enumerate(paragraph.equations):
        latex = paragraph.text[equation.start + 1 : equation.end - 1]
        formula = formula_html(latex, True, equation.numbers)
        html = Markup('<span id="{}">{}</span>').format(_anchor(position, place), formula)
        yield Inset(equation.start, equation.end, html)


def _anchor(paragraph: int, place: int) -> str:
    return f"equation-{paragraph + 1}-{place + 1}"
