"""A language model's answer, of which only the sentences that a passage bears out are kept."""

from collections.abc import Sequence

from pydantic import BaseModel

from papertide.core.errors import ModelError
from papertide.core.records.answer import Answer, AnswerSentence, Excerpt
from papertide.core.text import shortened, tidy
from papertide.nlp.llm import LanguageModel, grounding
from papertide.reports.questions.features import Asked
from papertide.reports.questions.passages import PaperPassage

PURPOSE = "question"
_MOST_SENTENCES, _LONGEST_PASSAGE, _MOST_PASSAGES = 3, 1_800, 8
_INSTRUCTIONS = f"""\
You answer a researcher's question from passages of papers. The material is the passages, and last \
the question. Give at most {_MOST_SENTENCES} sentences. Each has a "quote", the words of one \
passage that show it, copied letter for letter, and a "text", one plain sentence of your own. \
State nothing that the quote's passage does not. Write numbers exactly as they stand there. If the \
passages do not answer the question, give no sentence."""


class _Sentence(BaseModel):
    quote: str
    text: str


class _Reply(BaseModel):
    sentences: list[_Sentence]


def reworded(
    found: Answer, asked: Asked, passages: Sequence[PaperPassage], model: LanguageModel
) -> Answer:
    """`found` has an excerpt of each passage. It stands if the model fails, or fails the checks."""
    try:
        reply = model.ask(
            PURPOSE, _INSTRUCTIONS, _material(asked, passages), _Reply, max_tokens=600
        )
    except ModelError as error:
        return found.replace(notes=(f"{error} Only the papers' own words are shown.",))
    if not reply.sentences:
        return found.replace(answer=None)
    checked: dict[str, Excerpt] = {}
    notes = []
    for sentence in reply.sentences[:_MOST_SENTENCES]:
        text, quote = (_without_sources(part, passages) for part in (sentence.text, sentence.quote))
        try:
            checked[text] = _bearing_out(text, quote, passages)
        except grounding.UnfoundedError as fault:
            notes.append(f"A sentence of the model's was dropped: it {fault}.")
    cited = list(dict.fromkeys(checked.values()))
    others = [one for one in found.evidence if all(one.passage != other.passage for other in cited)]
    return found.replace(
        answer=" ".join(checked) or found.answer,
        evidence=(*cited, *others),
        written=tuple(
            AnswerSentence(text=text, evidence=cited.index(quote))
            for text, quote in checked.items()
        ),
        notes=tuple(dict.fromkeys(notes)),
    )


def _material(asked: Asked, passages: Sequence[PaperPassage]) -> str:
    # The source comes last, since a small model takes what stands first for the quote.
    lines = [
        f"{shortened(passage.text, _LONGEST_PASSAGE)} {_source(passage)}"
        for passage in passages[:_MOST_PASSAGES]
    ]
    if asked.earlier:
        lines.append(f"[Asked before] {asked.earlier}")
    return "\n\n".join([*lines, f"[Question] {asked.text}"])


def _source(passage: PaperPassage) -> str:
    return f"[{passage.paper.title}; {passage.place}]"


def _without_sources(text: str, passages: Sequence[PaperPassage]) -> str:
    for passage in passages:
        text = text.replace(f"{_source(passage)}.", "").replace(_source(passage), "")
    return tidy(text)


def _bearing_out(text: str, quote: str, passages: Sequence[PaperPassage]) -> Excerpt:
    pattern = grounding.quote_pattern(quote)
    for passage in passages:
        if found := pattern.search(passage.text):
            source = f"{passage.paper.title} {passage.place} {passage.with_heading}"
            if fault := grounding.unfounded(text, source):
                raise grounding.UnfoundedError(fault)
            held = [(a, b) for a, b in passage.spans() if a < found.end() and found.start() < b]
            return passage.excerpt(passage.text[held[0][0] : held[-1][1]])
    raise grounding.UnfoundedError("quotes what the passages do not say")
