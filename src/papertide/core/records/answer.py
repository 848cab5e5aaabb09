"""An answer to a question on papers, and the passages that it rests on."""

from typing import Literal

from papertide.core.records.base import Record
from papertide.core.text import cut_between_words

PassageKind = Literal["abstract", "paragraph", "figure", "table", "review"]

_CONTEXT = 300


class Excerpt(Record):
    paper: str
    """Its id."""
    title: str
    kind: PassageKind
    paragraph: int | None
    """Its position in the document's paragraphs; None for any other kind."""
    place: str
    """As people are shown it, such as "3.1 Training, ¶12" or "Table 2"."""
    anchor: str
    """Where it is on the paper's page, such as `table-2`."""
    passage: str
    quote: str
    """The part of the passage that answers, verbatim."""

    def around_quote(self) -> tuple[str, str, str]:
        """The quote with what stands before and after it, which is cut where it is long."""
        before, quote, after = self.passage.partition(self.quote)
        if self.kind == "table" and not before:  # A caption alone would not show the table.
            return "", quote, cut_between_words(after, 2 * _CONTEXT)
        if self.kind == "table":  # Its caption and first row say what a cell is.
            return "".join(before.splitlines(keepends=True)[:3]), quote, ""
        return (
            cut_between_words(before[::-1], _CONTEXT)[::-1],
            quote,
            cut_between_words(after, _CONTEXT),
        )


class AnswerSentence(Record):
    text: str
    evidence: int
    """The position in `Answer.evidence` of the quote that bears it out."""


class Answer(Record):
    question: str
    answer: str | None
    """None when the texts do not seem to say. Without a language model, it is the best quote."""
    evidence: tuple[Excerpt, ...] = ()
    """Best first. Where there is no answer, these are the passages that came nearest."""
    written: tuple[AnswerSentence, ...] = ()
    """The sentences of `answer`, if a language model wrote it."""
    abstract_only: tuple[str, ...] = ()
    """The ids of the papers of which there was only the abstract."""
    notes: tuple[str, ...] = ()

    @property
    def heading(self) -> str:
        """What the passages are, to stand above them."""
        if self.written:
            return "A language model wrote this. Each sentence was checked against its passage."
        if self.answer:
            return "These passages are the likeliest to answer, with the likeliest sentence marked."
        nearest = " These passages come nearest." if self.evidence else ""
        return f"The texts do not seem to say.{nearest}"

    @property
    def remarks(self) -> list[str]:
        """The notes, after one on the papers that had only an abstract."""
        lacking = f"Only the abstract was read of {', '.join(self.abstract_only)}."
        return [lacking, *self.notes] if self.abstract_only else list(self.notes)
