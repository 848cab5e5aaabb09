"""Who a reader is at OpenAlex, and which papers they wrote."""

import re
from collections.abc import Mapping, Sequence

from papertide.app.home import Home
from papertide.core.errors import InputError, NotFoundError
from papertide.core.records.author import AuthorRecord
from papertide.core.records.paper import Paper
from papertide.core.records.subscription import Subscription, is_code
from papertide.core.text import counted, tidy, words
from papertide.nlp.people import name_key
from papertide.sources.openalex.citations import works_by
from papertide.sources.openalex.client import PAGE_SIZE, OpenAlex
from papertide.sources.openalex.records import OpenAlexEntity
from papertide.store import catalogue, papers

MOST_WORKS = 500
_MOST_SEEDS = 100
_MOST_RECORDS, _LONGEST_NAME = 10, 200
_SHOWN = 3
_CODE = re.compile(
    r"(?:\S*(?:orcid|openalex)\.org/(?:authors/)?|orcid:? ?)?"
    r"\b(?:(A\d+)|(\d{4})[- ]?(\d{4})[- ]?(\d{4})[- ]?(\d{3}[\dX]))\b/?",
    re.IGNORECASE,
)


def is_name(typed: str) -> bool:
    """A name may be a namesake's too, unlike an ORCID or an id."""
    return bool(typed.strip()) and not _CODE.search(typed)


def find_authors(home: Home, typed: str) -> list[AuthorRecord]:
    """The authors of these ORCIDs or ids, or those whom a name may mean. Never none."""
    typed, client = tidy(typed), OpenAlex(home.http)
    if len(typed) > _LONGEST_NAME:
        raise InputError(f"A name has at most {_LONGEST_NAME} characters.")
    home.http.forget_outages()
    if codes := list(_CODE.finditer(typed)):
        if len(codes) > _MOST_RECORDS:
            raise InputError(f"Give at most {_MOST_RECORDS} ORCIDs or ids.")
        return list({one.id: one for one in (_with_code(client, code) for code in codes)}.values())
    if not any(map(str.isalpha, words(typed))) or "orcid" in words(typed):
        raise InputError(f"“{typed}” is no name, and no ORCID such as 0000-0002-1825-0097.")
    found = client.find("authors", typed, _MOST_RECORDS)
    if records := [_record(one) for one in found if one.name and is_code("author", one.id)]:
        return records
    raise NotFoundError(f"OpenAlex has no author “{typed}”. Try another spelling, or your ORCID.")


def identify(home: Home, typed: str) -> list[Subscription]:
    """The alerts on citations of these authors. Even the only bearer of a name may be another."""
    found = find_authors(home, typed) if typed.strip() else []
    if is_name(typed):
        listed = "; ".join(f"{one.id} is {one.name} ({one.description})" for one in found)
        raise InputError(f"Give your ORCID, or your id in place of your name. {listed}.")
    return [Subscription(kind="citing", code=one.id, name=one.name) for one in found]


def seeds_of(home: Home, author: Subscription) -> list[Paper]:
    """The newest of the author's papers. A notice says what later digests send."""
    found = fetch_own(home, OpenAlex(home.http), author.code, MOST_WORKS)
    if not found:
        raise NotFoundError(f"OpenAlex has no paper by {author.name} ({author.code}).")
    used = f", and the profile starts from the newest {_MOST_SEEDS}" * (len(found) > _MOST_SEEDS)
    more = ", and for the references of your picks and of the day's best papers"
    home.progress.notice(
        f"OpenAlex has {counted(len(found), 'paper')} by {author.name}{used}. Each day it is asked "
        f"who cites them{more * (home.settings.digest.openalex != 'never')}."
    )
    return found[:_MOST_SEEDS]


def without_selves(
    authors: Mapping[str, float], selves: Sequence[Subscription]
) -> dict[str, float]:
    """The reader is on each of their papers, which does not make them a favourite author."""
    own = {name_key(one.name) for one in selves}
    return {name: weight for name, weight in authors.items() if name_key(name) not in own}


def fetch_own(home: Home, client: OpenAlex, author: str, most: int = PAGE_SIZE) -> list[Paper]:
    """Store the newest of an author's papers, with their references, and return them."""
    pages, today = list(works_by(client, author, most)), home.now().date()
    if most == MOST_WORKS < pages[0].total:
        home.progress.notice(f"Of {pages[0].total:,} works, only the newest {most} are used.")
    with home.database.writing() as connection:
        kept = papers.put(connection, [paper for page in pages for _, paper in page.scholarly])
        links = [one for page in pages for one in page.links]
        catalogue.put_links(connection, links, today)
        catalogue.add_authored(connection, author, (one.work_id for one in links))
        papers.set_cursors(connection, {cursor_of_works(author): today}, home.now())
    return list({paper.id: paper for paper in kept}.values())


def cursor_of_works(author: str) -> str:
    return f"works of {author}"


def _with_code(client: OpenAlex, code: re.Match[str]) -> AuthorRecord:
    name = (code[1] or "-".join(code.groups()[1:])).upper()
    found = client.entity("authors", name if code[1] else f"orcid:{name}")
    if not (found and found.name and is_code("author", found.id)):
        noun = "id" if code[1] else "ORCID"
        raise NotFoundError(f"OpenAlex has no author with the {noun} {name}. Try your name.")
    return _record(found)


def _record(author: OpenAlexEntity) -> AuthorRecord:
    def first(names: Sequence[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, names)))[:_SHOWN]

    stays = sorted(author.affiliations, key=lambda stay: -max(stay.years, default=0))
    places = [*author.institutions, *(stay.institution for stay in stays)]
    return AuthorRecord(
        id=author.id,
        name=author.name,
        orcid=author.orcid,
        works=author.works_count,
        institutions=first([place.name for place in places]),
        topics=first([topic.name for topic in author.topics]),
    )
