"""Reading a description in any language. Papers are in English, so its topics must be too."""

from collections.abc import Iterator
from dataclasses import dataclass

from pydantic import BaseModel

from papertide.core.errors import InputError, ModelError, ServiceError
from papertide.core.progress import SILENT, Progress
from papertide.core.sentences import typed_sentences
from papertide.core.text import shortened, tidy
from papertide.nlp.embedding import Embeddings
from papertide.nlp.glossary import LANGUAGES, pieces
from papertide.nlp.language import ENGLISH, language_of
from papertide.nlp.llm import LanguageModel
from papertide.nlp.multilingual import MultilingualModel
from papertide.nlp.tagger import tag_encoded
from papertide.nlp.translation import in_english, topic_of_clause
from papertide.recommend.profile.description import (
    StatedInterests,
    interests_in,
    read_english,
    with_real_names,
)
from papertide.recommend.profile.parts import Part

_INSTRUCTIONS = """\
Translate a researcher's description of their work into English, with the technical terms that \
papers use. Keep what they say they do not want. Add nothing, and leave nothing out."""
_ADVICE = "Name your topics in English, or set up a language model, which translates them."
_LONGEST_PASSAGE = 400
"""In characters. The multilingual model reads 512 tokens at once, and a character may be one."""
_MOST_GROWTH = 8
"""How many times as long a translation may be. One of Chinese has about four times the letters."""


class _Translation(BaseModel):
    english: str


@dataclass(frozen=True, slots=True)
class DescriptionReader:
    embeddings: Embeddings
    model: LanguageModel | None = None
    multilingual: MultilingualModel | None = None
    progress: Progress = SILENT

    def read(self, text: str, origin: str) -> StatedInterests:
        """Raises InputError if it is in a language that cannot be read here."""
        language = language_of(text)
        if language == ENGLISH:
            english = self._without_foreign(text)
        elif not (english := self._translated(text, origin)):
            return self._guessed(text, origin, language)
        found = read_english(english, origin, self.embeddings, self.model, self.progress)
        return with_real_names(found, self.embeddings)

    def _without_foreign(self, text: str) -> str:
        """Read as English, a dislike in another language would pass for an interest."""
        for sentence in typed_sentences(text, is_description=True):
            if language_of(sentence) != ENGLISH:
                self.progress.notice(f"Left out, as it is not in English: {tidy(sentence)}")
                text = text.replace(sentence, "")
        return text

    def _translated(self, text: str, origin: str) -> str:
        if not self.model:
            return ""
        try:
            english = _translation(self.model, text)
        except ModelError as error:
            self.progress.notice(f"The language model did not translate {origin}. {error}")
            return ""
        shown = shortened(english, _LONGEST_PASSAGE)
        self.progress.notice(f"{self.model.name} translated {origin} as: {shown}")
        return english

    def _guessed(self, text: str, origin: str, language: str) -> StatedInterests:
        called = f"in {LANGUAGES[language]}" if language in LANGUAGES else "not in English"
        start = f"{origin.capitalize()} is {called}"
        if not self.multilingual:
            raise InputError(f"{start}, and the model that reads it is turned off. {_ADVICE}")
        try:
            parts = dict(_guessed_parts(text, language, self.multilingual))
        except ServiceError as error:
            raise InputError(
                f"{start}, and needs a model. {str(error).rstrip('.')}. {_ADVICE}"
            ) from error
        found = interests_in(part for part in parts.values() if part.text)
        if not found.directions and not found.muted:
            raise InputError(f"{start}, and no research topic could be read in it. {_ADVICE}")
        guesses = "; ".join(
            f"{said} = {part.text}{' (unwanted)' * (part.kind == 'unwanted')}"
            for said, part in parts.items()
            if part.text
        )
        self.progress.notice(
            f"{start}, so its English topics are guesses: {guesses}. Correct them in your profile."
        )
        if unread := [said for said, part in parts.items() if not part.text]:
            self.progress.notice(f"Not understood, and left out: {'; '.join(unread)}. {_ADVICE}")
        return found


def _translation(model: LanguageModel, text: str) -> str:
    reply = model.ask("directions", _INSTRUCTIONS, text, _Translation, max_tokens=200 + len(text))
    english = tidy(reply.english)
    if not 0 < len(english) <= _MOST_GROWTH * len(text) or language_of(english) != ENGLISH:
        raise ModelError(f"What {model.name} wrote is no translation into English.")
    return english


def _guessed_parts(
    text: str, language: str, model: MultilingualModel
) -> Iterator[tuple[str, Part]]:
    """The reader's words for each part, and the part in English. Its text is empty if unread."""
    passages, is_spaced = list(_passages(text)), language not in ("zh", "ja")
    for passage, encoded in zip(passages, model.encode(passages), strict=True):
        terms = [] if is_spaced else [one.text for one in pieces(passage, language) if one.meanings]
        for stretch in tag_encoded(passage, encoded, sorted(terms, key=len, reverse=True)):
            said = tidy(passage[stretch.start : stretch.end])
            if not said or stretch.kind == "place":
                continue
            if stretch.kind == "question":
                yield said, Part("topic", topic_of_clause(said, model))
            elif (english := in_english(said, language, model)) or stretch.kind != "field":
                yield said, Part(stretch.kind, english)


def _passages(text: str) -> Iterator[str]:
    """As long as may be, and cut after a sentence where there is one."""
    while len(text) > _LONGEST_PASSAGE:
        cuts = (text.rfind(mark, 1, _LONGEST_PASSAGE) + 1 for mark in ("。", ". ", "\n", "，", " "))
        end = next(filter(None, cuts), _LONGEST_PASSAGE)
        yield text[:end]
        text = text[end:]
    yield text
