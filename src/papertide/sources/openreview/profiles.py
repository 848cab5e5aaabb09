"""An author's profile."""

from pydantic import Field

from papertide.core.markup import web_link
from papertide.core.records.base import Text
from papertide.core.records.forum import AuthorProfile
from papertide.core.text import tidy
from papertide.sources.json_models import Shape
from papertide.sources.openreview.wire import Entity


class _Name(Shape):
    fullname: Text = ""
    first: Text = ""
    middle: Text = ""
    last: Text = ""
    username: Text = ""
    preferred: bool = False


class _Institution(Shape):
    name: Text = ""


class _Position(Shape):
    institution: _Institution = _Institution()
    end: Text = ""


class _Content(Shape):
    names: tuple[_Name, ...] = ()
    history: tuple[_Position, ...] = ()
    emails: tuple[Text, ...] = ()
    preferred_email: Text = Field(default="", alias="preferredEmail")
    homepage: Text = ""
    dblp: Text = ""


def read_profile(value: object) -> AuthorProfile:
    profile = Entity.of(value)
    content = _Content.of(profile.content)
    name = max(content.names, key=lambda name: name.preferred, default=_Name())
    # A position without an end is the present one.
    position = max(content.history, key=lambda each: (not each.end, each.end), default=_Position())
    usernames = dict.fromkeys(each.username for each in content.names)
    return AuthorProfile(
        profile.id,
        name.fullname or tidy(f"{name.first} {name.middle} {name.last}"),
        email=content.preferred_email or next(iter(content.emails), ""),
        affiliation=position.institution.name,
        homepage=web_link(content.homepage),
        dblp=web_link(content.dblp),
        aliases=tuple(each for each in usernames if each and each != profile.id),
        created=profile.created,
        modified=profile.modified,
    )
