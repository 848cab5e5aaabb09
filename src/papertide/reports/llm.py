"""A language model's wording of a report, of which only what the paper bears out is kept."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pydantic import BaseModel

from papertide.core.errors import ModelError
from papertide.core.records.document import Document
from papertide.core.records.profile import ReportPreferences
from papertide.core.records.report import HEADINGS, Claim, Evidence, Field
from papertide.core.text import tidy
from papertide.nlp.llm import LanguageModel, grounding
from papertide.reports.extraction import Ranked, wanted
from papertide.reports.paper_structure import PaperSentence, evidence, passage

PURPOSE = "report"
_RETRIEVED = 8
_TOKENS_A_POINT = 150
_FEWEST_QUOTED, _LONGEST_POINT = 5, 700
_WORD = re.compile(r"[^\W_]+")
_ASKED: dict[Field, str] = {
    "one_sentence_summary": "what the paper does and finds",
    "research_background": "the problem, and what was missing before",
    "main_contributions": "what is new",
    "core_method": "how it is done",
    "key_results": "what was found, with its numbers",
    "limitations": "only the limits of this work that its authors admit",
}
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


class _Reply(BaseModel):
    one_sentence_summary: list[_Point] = []
    research_background: list[_Point] = []
    main_contributions: list[_Point] = []
    core_method: list[_Point] = []
    key_results: list[_Point] = []
    limitations: list[_Point] = []


class _Lines(BaseModel):
    lines: list[str]


class _Unfounded(Exception):
    """Its message follows "it"."""


@dataclass(slots=True)
class ModelWriter:
    model: LanguageModel
    language: str = ""
    notes: list[str] = field(default_factory=list)
    """What was dropped, and why."""

    def fields(
        self,
        document: Document,
        sentences: Sequence[PaperSentence],
        ranked: Ranked,
        preferences: ReportPreferences,
    ) -> dict[Field, tuple[Claim, ...]]:
        """Those in which every point passed the checks."""
        counts = {name: wanted(name, preferences) for name in _ASKED}
        asked = "\n".join(f"- {name} ({counts[name]}): {what}" for name, what in _ASKED.items())
        instructions = _INSTRUCTIONS.format(fields=asked, language=self.language or "English")
        material, tokens = _material(document, ranked), _TOKENS_A_POINT * sum(counts.values())
        try:
            reply = self.model.ask(PURPOSE, instructions, material, _Reply, max_tokens=tokens)
        except ModelError as error:
            self.notes.append(f"{error} The report is in the paper's own words.")
            return {}
        written: dict[Field, tuple[Claim, ...]] = {}
        for name, count in counts.items():
            try:
                points = getattr(reply, name)[:count]
                claims = [self._checked(point, document, sentences) for point in points]
            except _Unfounded as fault:
                self.notes.append(f"The model's “{HEADINGS[name]}” was dropped: it {fault}.")
                continue
            said = {claim.text for kept in written.values() for claim in kept}
            if fresh := {claim.text: claim for claim in claims if claim.text not in said}:
                written[name] = tuple(fresh.values())
        return written

    def translated(self, claims: Mapping[Field, Sequence[Claim]]) -> dict[Field, tuple[Claim, ...]]:
        """Papertide's own remarks in the reader's language. Empty if that fails."""
        originals = [claim for each in claims.values() for claim in each]
        if not (self.language and originals):
            return {}
        instructions = _TRANSLATING.format(language=self.language)
        try:
            material = "\n".join(claim.text for claim in originals)
            lines = self.model.ask(PURPOSE, instructions, material, _Lines).lines
        except ModelError:
            return {}
        if len(lines) != len(originals):
            return {}
        texts = dict(zip(originals, map(tidy, lines), strict=True))
        if any(_fault_in_translation(text, claim.text) for claim, text in texts.items()):
            return {}
        return {
            name: tuple(claim.replace(text=texts[claim], generated=True) for claim in each)
            for name, each in claims.items()
        }

    def _checked(
        self, point: _Point, document: Document, sentences: Sequence[PaperSentence]
    ) -> Claim:
        found, text = _located(point.quote, document, sentences), tidy(point.text)
        around = passage(document, found.paragraph)
        if self.language and self.language.casefold() not in ("english", "en"):
            fault = _fault_in_translation(text, around)
        elif invented := grounding.numbers(text) - grounding.numbers(f"{document.title} {around}"):
            fault = f"has a number that its passage lacks, {min(invented):.20}"
        else:
            fault = grounding.unfounded(text, f"{document.title} {document.abstract} {around}")
        if fault or len(text) > _LONGEST_POINT:
            raise _Unfounded(fault or "rambles")
        return Claim(text=text, evidence=(found,), generated=True)


def _material(document: Document, ranked: Ranked) -> str:
    """The best of every field first, because a small context loses the end."""
    best = (rows[n][1] for n in range(_RETRIEVED) for rows in ranked.values() if n < len(rows))
    excerpts = (
        evidence(document, each.before or each.sentence, each.sentence)
        for each in dict.fromkeys(best)
        if each.sentence.paragraph is not None
    )
    lines = [f"[{each.section or 'Text'}] {each.quote}" for each in excerpts]
    return "\n".join([f"[Title] {document.title}", f"[Abstract] {document.abstract}", *lines])


def _located(quote: str, document: Document, sentences: Sequence[PaperSentence]) -> Evidence:
    """The whole sentences that hold these words, whatever the case and punctuation."""
    words = _WORD.findall(quote[: 2 * _LONGEST_POINT])
    if len(words) < _FEWEST_QUOTED:
        raise _Unfounded("quotes next to nothing")
    pattern = re.compile(r"[\W_]+".join(map(re.escape, words)) + r"(?![^\W_])", re.IGNORECASE)
    for paragraph in dict.fromkeys(each.paragraph for each in sentences):
        if found := pattern.search(passage(document, paragraph)):
            own = (each for each in sentences if each.paragraph == paragraph)
            held = [each for each in own if each.start < found.end() and found.start() < each.end]
            if held:
                return evidence(document, held[0], held[-1])
    raise _Unfounded("quotes what the paper does not say")


def _fault_in_translation(text: str, source: str) -> str:
    """Words cannot be compared across languages, nor counted in all of them."""
    if invented := grounding.numbers(text) - grounding.numbers(source):
        return f"has a number that its passage lacks, {min(invented):.20}"
    return grounding.malformed(text, fewest_words=1)
