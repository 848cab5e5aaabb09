"""A note, edit or profile as either API sends it, with their differences evened out."""

import datetime as dt
import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, AliasChoices, Field, field_validator

from papertide.core.errors import InputError
from papertide.core.markup import json_text
from papertide.core.records.base import Text
from papertide.sources.json_models import Shape

_PAPER_GROUP = re.compile(r"/(?:Paper|Submission)\d+$")


def _in_utc(moment: dt.datetime) -> dt.datetime:
    if not 1970 <= moment.year < 9999:
        raise ValueError("the time is out of range")
    return moment.replace(tzinfo=moment.tzinfo or dt.UTC).astimezone(dt.UTC)


Moment = Annotated[dt.datetime, AfterValidator(_in_utc)]
Id = Annotated[Text, Field(min_length=1, max_length=200)]


class Entity(Shape):
    id: Id
    # The `t` dates are the server's own; a venue can overwrite the others.
    created: Moment | None = Field(default=None, validation_alias=AliasChoices("tcdate", "cdate"))
    modified: Moment | None = Field(default=None, validation_alias=AliasChoices("tmdate", "mdate"))
    content: dict[str, Any] = Field(default_factory=dict)

    @field_validator("content")
    @classmethod
    def _unwrapped(cls, content: dict[str, Any]) -> dict[str, Any]:
        # API v2 wraps each value, and leaves the wrapper empty if the value is hidden.
        return {
            name: field.get("value") if isinstance(field, dict) else field
            for name, field in content.items()
        }

    def text(self, *names: str) -> str:
        """The first of these fields that is filled in, whatever its case."""
        fields = {name.lower(): field for name, field in self.content.items()}
        return next(filter(None, (json_text(fields.get(name)) for name in names)), "")

    def texts(self, name: str) -> list[str]:
        field = self.content.get(name) or []
        return [json_text(each) for each in (field if isinstance(field, list) else [field])]

    def times(self) -> tuple[dt.datetime, dt.datetime]:
        """When it was made and when it was last changed."""
        created = self.created or self.modified
        if created is None:
            raise InputError("it has no time (cdate)")
        return created, max(created, self.modified or created)


class _Details(Shape):
    replies: tuple[Any, ...] = ()
    direct_replies: tuple[Any, ...] = Field(default=(), alias="directReplies")


class WireNote(Entity):
    """A submission, a reply, a reference (API v1's revision) or an edit (API v2's)."""

    forum: Text = ""
    replyto: Text = ""
    number: int | None = Field(default=None, ge=0, lt=2**31)
    invitation: Text = ""
    invitations: tuple[Text, ...] = ()
    domain: Text = ""
    signatures: tuple[Text, ...] = ()
    published: Moment | None = Field(default=None, alias="pdate")
    deleted: Moment | None = Field(default=None, alias="ddate")
    details: _Details = _Details()
    referent: Text = ""
    """Of a reference: the note that it revises."""
    note: "WireNote | None" = None
    """Of an edit: the fields that it sets."""
    # What crawlers add when they save a forum.
    replies: tuple[Any, ...] = ()
    notes: tuple[Any, ...] = ()
    revisions: tuple[Any, ...] = Field(
        default=(), validation_alias=AliasChoices("revisions", "edits", "references")
    )
    withdrawn: bool = False

    @property
    def api(self) -> Literal[1, 2]:
        return 1 if self.invitation and self.note is None else 2

    @property
    def form(self) -> str:
        """The invitation's name in lower case: `official_review`, `blind_submission`."""
        return self._first_invitation.partition("/-/")[2].lower()

    @property
    def venue(self) -> str:
        return self.domain or _PAPER_GROUP.sub("", self._first_invitation.partition("/-/")[0])

    @property
    def writer(self) -> str:
        return self.signatures[0].rpartition("/")[2] if self.signatures else ""

    @property
    def is_revision(self) -> bool:
        return bool(self.note or self.referent)

    @property
    def forum_id(self) -> str:
        return self.note.forum_id if self.note else self.forum or self.referent or self.id

    @property
    def attached(self) -> tuple[Any, ...]:
        """The replies and revisions that came inside a submission, still unchecked."""
        replies = self.details.replies + self.details.direct_replies + self.replies + self.notes
        return replies + self.revisions

    @property
    def _first_invitation(self) -> str:
        return self.invitations[0] if self.invitations else self.invitation
