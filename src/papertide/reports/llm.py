"""A language model's wording of a report, of which only what the paper bears out is kept."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

from pydantic import BaseModel, create_model

from papertide.core.errors import ModelError
from papertide.core.records.document import Document
from papertide.core.records.report import CLAIM_SECTIONS, Claim, Evidence
from papertide.core.text import tidy
from papertide.nlp.llm import LanguageModel, grounding
from papertide.reports.extraction import Claims, Extractor, Ranked, Wanted
from papertide.reports.paper_structure import PaperSentence, evidence, passage
from papertide.reports.sections import EXTRACTED

PURPOSE = "report"
_TOKENS_A_POINT = 150
_LONGEST_POINT = 700
_INSTRUCTIONS = """\
You brief a researcher who is deciding whether to read a paper. The material is its title and \
excerpts. Fill each field with points, at most as many as stated:
{fields}
A point has a "text", one plain sentence of your own in {language}, and a "quote", the sentence of \
the excerpts that shows it, copied letter for letter. State nothing that the quote's excerpt does \
not. Write numbers exactly as they stand there. Make no point twice. Where the excerpts say \
nothing for a field, leave its list empty."""
_TRANSLATING = """\
Translate each line of the material into {language}, and give the lines in the same order. Leave \
numbers, and whatever stands between “ and ”, as they are."""


class _Point(BaseModel):
    text: str
    quote: str


class _Lines(BaseModel):
    lines: list[str]


_SECTION_FIELDS: dict[str, Any] = {section.name: (list[_Point], []) for section in EXTRACTED}
_Reply = create_model("_Reply", **_SECTION_FIELDS)


@dataclass(slots=True)
class ModelWriter:
    model: LanguageModel
    language: str = ""
    notes: list[str] = field(default_factory=list)
    """What was dropped, and why."""

    def write(self, extractor: Extractor, ranked: Ranked, wanted: Wanted) -> Claims:
        """The extracted sections in which every point passed the checks."""
        fields = "\n".join(
            f"- {one.name} ({count}): {one.asks_for}" for one, count in wanted.items()
        )
        instructions = _INSTRUCTIONS.format(fields=fields, language=self.language or "English")
        material = _material(extractor, ranked)
        tokens = _TOKENS_A_POINT * sum(wanted.values())
        try:
            reply = self.model.ask(PURPOSE, instructions, material, _Reply, max_tokens=tokens)
        except ModelError as error:
            self.notes.append(f"{error} The report is in the paper's own words.")
            return {}
        written: Claims = {}
        for section, count in wanted.items():
            points = getattr(reply, section.name)[:count]
            try:
                claims = [self._checked(point, extractor) for point in points]
            except grounding.UnfoundedError as fault:
                heading = CLAIM_SECTIONS[section.name].heading
                self.notes.append(f"The model's “{heading}” was dropped: it {fault}.")
                continue
            said = {claim.text for kept in written.values() for claim in kept}
            if fresh := {claim.text: claim for claim in claims if claim.text not in said}:
                written[section.name] = tuple(fresh.values())
        return written

    def translate(self, remarks: Claims) -> Claims:
        """Papertide's own remarks in the reader's language. Empty if that fails."""
        originals = [claim for claims in remarks.values() for claim in claims]
        if not (self.language and originals):
            return {}
        instructions = _TRANSLATING.format(language=self.language)
        material = "\n".join(claim.text for claim in originals)
        try:
            lines = self.model.ask(PURPOSE, instructions, material, _Lines).lines
        except ModelError:
            return {}
        if len(lines) != len(originals):
            return {}
        texts = dict(zip(originals, map(tidy, lines), strict=True))
        if any(_fault_in_translation(text, claim.text) for claim, text in texts.items()):
            return {}
        return {
            name: tuple(claim.replace(text=texts[claim], generated=True) for claim in claims)
            for name, claims in remarks.items()
        }

    def _checked(self, point: _Point, extractor: Extractor) -> Claim:
        document, text = extractor.document, tidy(point.text)
        quote = _find_quote(point.quote, document, extractor.sentences)
        around = passage(document, quote.paragraph)
        if self.language and self.language.casefold() not in ("english", "en"):
            fault = _fault_in_translation(text, around)
        else:
            fault = _invented_number(text, f"{document.title} {around}") or grounding.unfounded(
                text, f"{document.title} {document.abstract} {around}"
            )
        if fault or len(text) > _LONGEST_POINT:
            raise grounding.UnfoundedError(fault or "rambles")
        return Claim(text=text, evidence=(quote,), generated=True)


def _material(extractor: Extractor, ranked: Ranked) -> str:
    """The best of every section come first, because a small context loses the end."""
    document = extractor.document
    best = (one for row in zip_longest(*ranked.values()) for one in row if one)
    excerpts = (
        evidence(document, extractor.merits.before.get(one, one).sentence, one.sentence)
        for one in dict.fromkeys(best)
        if one.sentence.paragraph is not None
    )
    lines = [f"[{excerpt.section or 'Text'}] {excerpt.quote}" for excerpt in excerpts]
    return "\n".join([f"[Title] {document.title}", f"[Abstract] {document.abstract}", *lines])


def _find_quote(quote: str, document: Document, sentences: Sequence[PaperSentence]) -> Evidence:
    """The whole sentences that hold these words, whatever the case and punctuation."""
    pattern = grounding.quote_pattern(quote)
    for paragraph in dict.fromkeys(sentence.paragraph for sentence in sentences):
        if found := pattern.search(passage(document, paragraph)):
            inside = (sentence for sentence in sentences if sentence.paragraph == paragraph)
            holding = [one for one in inside if one.start < found.end() and found.start() < one.end]
            if holding:
                return evidence(document, holding[0], holding[-1])
    raise grounding.UnfoundedError("quotes what the paper does not say")


def _fault_in_translation(text: str, source: str) -> str:
    """Words cannot be compared across languages, nor counted in all of them."""
    return _invented_number(text, source) or grounding.malformed(text, fewest_words=1)


def _invented_number(text: str, source: str) -> str:
    invented = grounding.numbers(text) - grounding.numbers(source)
    return f"has a number that its passage lacks, {min(invented):.20}" if invented else ""
