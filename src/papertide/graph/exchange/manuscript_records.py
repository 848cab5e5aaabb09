"""A manuscript as data sets write it: its fields, in their several spellings."""

import json
from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AliasChoices, BeforeValidator, ConfigDict, Field, model_validator

from papertide.core.errors import InputError
from papertide.core.records.base import Text
from papertide.graph.exchange.table_files import Row, json_rows
from papertide.sources.json_models import JsonModel
from papertide.sources.openreview.forums import Id, Moment

_SURE_SIGNS = {"accepted", "before", "sentence_1", "reviews"}
_SIGNS = _SURE_SIGNS | {"decision", "paragraphs"}
_ROWS_INSPECTED = 20
_MOST_PARTS = 20_000
_SPLITS = {"dev": "validation", "val": "validation", "valid": "validation", "training": "train"}


def _any_of(*names: str, default: Any = "") -> Any:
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


class ManuscriptPart(JsonModel):
    id: Text = ""
    type: Annotated[str, BeforeValidator(_word)] = "paragraph"
    section: Text = ""
    text: Text = ""
    caption: Text = ""


class ManuscriptPair(JsonModel):
    before: Text = ""
    after: Text = ""
    text_changed: bool | None = None


class _Sentence(JsonModel):
    text: Text = ""


class ManuscriptNote(JsonModel):
    """Without `text`, `sentences` or `content`, its other fields are its content."""

    model_config = ConfigDict(extra="allow")

    id: Id | Literal[""] = _any_of("id", "review_id")
    replyto: Text = ""
    writer: Text = _any_of("writer", "reviewer", "signature")
    date: Moment | None = _any_of("date", "tcdate", default=None)
    text: str = ""
    sentences: tuple[Annotated[_Sentence, BeforeValidator(_as_text)], ...] = ()
    content: dict[str, Any] = Field(default_factory=dict)


_Parts = Annotated[
    tuple[Annotated[ManuscriptPart, BeforeValidator(_as_text)], ...],
    BeforeValidator(_as_list),
    Field(max_length=_MOST_PARTS),
]
_Notes = Annotated[
    tuple[Annotated[ManuscriptNote, BeforeValidator(_as_text)], ...], BeforeValidator(_as_list)
]


class Manuscript(JsonModel):
    id: Id | Literal[""] = ""
    venue: Annotated[Text, Field(max_length=200)] = ""
    year: int | None = Field(default=None, ge=1900, le=2099)
    date: Moment | None = None
    split: Annotated[Literal["train", "validation", "test", ""], BeforeValidator(_split)] = ""
    title: Text = _any_of("title", "title_before")
    title_after: Text = ""
    abstract: Text = ""
    stage: Annotated[str, BeforeValidator(_word)] = _any_of("text_version", "abstract_version")
    keywords: Annotated[tuple[Text, ...], BeforeValidator(_as_list)] = ()
    area: Text = _any_of("area", "primary_area")
    authors: Annotated[
        tuple[Annotated[Text, BeforeValidator(_as_name)], ...], BeforeValidator(_as_list)
    ] = ()
    decision: Text = ""
    accepted: bool | None = None
    paragraphs: _Parts = ()
    before: _Parts = _any_of("before", "sentence_1", default=())
    after: _Parts = _any_of("after", "sentence_2", default=())
    alignment: tuple[ManuscriptPair, ...] | None = None
    reviews: _Notes = ()
    responses: _Notes = ()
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


def holds_manuscripts(path: Path, *, beyond_doubt: bool = False) -> bool:
    """Whether an early record has a manuscript's field; beyond doubt, one that no table has."""
    signs = _SURE_SIGNS if beyond_doubt else _SIGNS
    with suppress(InputError):
        rows = (row for _, row in islice(json_rows(path), _ROWS_INSPECTED))
        return any(not isinstance(row, str) and signs & row.keys() for row in rows)
    return False


def read_manuscript(row: Row) -> Manuscript:
    if isinstance(row, str):
        raise InputError(row)
    # The reader keeps numbers as decimals, which a note's content could not be stored with.
    # Data frames write NaN for what is absent.
    plain: Mapping[str, Any] = json.loads(
        json.dumps(row, default=_number), parse_constant=lambda _: None
    )
    return Manuscript.of({name: value for name, value in plain.items() if value != ""})


def _number(given: Decimal) -> float:
    """An id or a rating of 7.0 is 7."""
    number = float(given)
    return int(number) if number.is_integer() else number
