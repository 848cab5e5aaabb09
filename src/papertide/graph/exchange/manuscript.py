"""The shape of a manuscript: one submission as one JSON object, with its texts and its reviews."""

from typing import Annotated, Any, Literal, Self

from pydantic import AliasChoices, BeforeValidator, ConfigDict, Field, model_validator

from papertide.core.errors import InputError
from papertide.core.records.base import Text
from papertide.sources.json_models import JsonModel
from papertide.sources.openreview.forums import Id, Moment

MOST_PARTS = 20_000

_SPLITS = {"dev": "validation", "val": "validation", "valid": "validation", "training": "train"}


def _or(*names: str, default: Any = "") -> Any:
    return Field(default=default, validation_alias=AliasChoices(*names))


def _word(value: Any) -> Any:
    return "_".join(value.lower().replace("-", " ").split()) if isinstance(value, str) else value


def _split(value: Any) -> Any:
    return _SPLITS.get(_word(value), _word(value)) if isinstance(value, str) else value


def _as_text(value: Any) -> Any:
    return {"text": value} if isinstance(value, str) else value


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _as_name(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    parts = (value.get(key) for key in ("name", "given-names", "given", "surname", "family"))
    return " ".join(str(part) for part in parts if part)


class Part(JsonModel):
    id: Text = ""
    type: Annotated[str, BeforeValidator(_word)] = "paragraph"
    section: Text = ""
    text: Text = ""
    caption: Text = ""


class Pair(JsonModel):
    before: Text = ""
    after: Text = ""
    text_changed: bool | None = None


class Sentence(JsonModel):
    text: Text = ""


class Note(JsonModel):
    """Without `text`, `sentences` or `content`, its other fields are its content."""

    model_config = ConfigDict(extra="allow")

    id: Id | Literal[""] = _or("id", "review_id")
    replyto: Text = ""
    writer: Text = _or("writer", "reviewer", "signature")
    date: Moment | None = _or("date", "tcdate", default=None)
    text: str = ""
    sentences: tuple[Annotated[Sentence, BeforeValidator(_as_text)], ...] = ()
    content: dict[str, Any] = Field(default_factory=dict)


Parts = Annotated[
    tuple[Annotated[Part, BeforeValidator(_as_text)], ...],
    BeforeValidator(_as_list),
    Field(max_length=MOST_PARTS),
]
Notes = Annotated[tuple[Annotated[Note, BeforeValidator(_as_text)], ...], BeforeValidator(_as_list)]


class Manuscript(JsonModel):
    id: Id | Literal[""] = ""
    venue: Annotated[Text, Field(max_length=200)] = ""
    year: int | None = Field(default=None, ge=1900, le=2099)
    date: Moment | None = None
    split: Annotated[Literal["train", "validation", "test", ""], BeforeValidator(_split)] = ""
    title: Text = _or("title", "title_before")
    title_after: Text = ""
    abstract: Text = ""
    stage: Annotated[str, BeforeValidator(_word)] = _or("text_version", "abstract_version")
    keywords: Annotated[tuple[Text, ...], BeforeValidator(_as_list)] = ()
    area: Text = _or("area", "primary_area")
    authors: Annotated[
        tuple[Annotated[Text, BeforeValidator(_as_name)], ...], BeforeValidator(_as_list)
    ] = ()
    decision: Text = ""
    accepted: bool | None = None
    paragraphs: Parts = ()
    before: Parts = _or("before", "sentence_1", default=())
    after: Parts = _or("after", "sentence_2", default=())
    alignment: tuple[Pair, ...] | None = None
    reviews: Notes = ()
    responses: Notes = ()
    meta_review: str = ""

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if bool(self.before) != bool(self.after):
            raise InputError("it has only one of before and after")
        if not (self.title or self.abstract or self.paragraphs or self.before):
            raise InputError("it has no title, abstract, paragraphs or before")
        return self

    @property
    def is_as_submitted(self) -> bool:
        return bool(self.before) or self.stage in ("as_submitted", "before_rebuttal")
