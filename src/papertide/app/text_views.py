"""A paper's text for a caller from outside, who names it by an id and never by a file or address.

Nothing of a reader's is changed. What is fetched is public, and enters the store as for any caller.
"""

import re
from collections.abc import Sequence

from papertide.app import guards, reports, views
from papertide.app.full_text import PaperText, text_for, text_of
from papertide.app.graph_names import only_cited
from papertide.app.library import Library, home_of
from papertide.core.errors import NotFoundError
from papertide.core.records.paper import Paper, forum_id
from papertide.core.records.profile import Profile
from papertide.core.records.report import Report
from papertide.core.text import fold, shortened, tidy
from papertide.reports.paper_structure import section_name
from papertide.reports.questions.passages import PaperPassage, paper_passages

_NAME = 64
_PARAGRAPHS = re.compile(r"¶\s*(\d{1,6})(?:\s*[-–]\s*¶?(\d{1,6}))?")


def paper_named(library: Library, typed: str) -> Paper:
    """A stored paper or submission; else one that a paper service knows by this id."""
    typed = typed.strip()
    try:
        return views.paper_or_submission(library, forum_id(typed) or typed)
    except NotFoundError as error:
        if not (id := guards.known_service_id(typed)):
            advice = (
                "Only the ids of paper services and DOIs are looked up, never a file or a link."
            )
            raise NotFoundError(
                only_cited(home_of(library), typed) or f"{error} {advice}"
            ) from None
    return text_of(home_of(library), id).paper if forum_id(id) else library.paper(id)


def readable_paper(library: Library, typed: str) -> Paper:
    """A submission becomes a paper of the home when it is read."""
    paper = paper_named(library, typed)
    return text_of(home_of(library), paper.url).paper if paper.source == "openreview" else paper


def best_text(library: Library, paper: Paper, *, may_fetch: bool = True) -> PaperText:
    return text_for(home_of(library), paper, may_fetch=may_fetch)


def report(library: Library, paper: Paper, profile: Profile | None) -> Report:
    """It is not stored, and the paper does not count as read."""
    text = best_text(library, paper)
    return reports.passing_report(home_of(library), text, profile or Profile())


def contents(text: PaperText) -> list[str]:
    """The outer sections, then the figures and tables, as `passages_at` takes them."""
    if not (document := text.document):
        return []
    outer = (at for at, section in enumerate(document.sections) if section.parent is None)
    exhibits = (one for one in passages_at(text, "") if one.kind in ("figure", "table"))
    captions = (f"{one.place}: {tidy(one.text)}" for one in exhibits)
    names = [*(section_name(document, at) for at in outer), *captions]
    return [shortened(name, _NAME) for name in names if name]


def passages_at(text: PaperText, place: str) -> Sequence[PaperPassage]:
    """Those at a place such as "¶12", "¶12-15", "Table 2" or a heading; with none, all."""
    passages, wanted = (
        paper_passages(text.paper, text.document),
        fold(tidy(place.removesuffix("…"))),
    )
    if not wanted:
        return passages
    if numbers := _PARAGRAPHS.search(wanted):
        positions = range(int(numbers[1]) - 1, int(numbers[2] or numbers[1]))
        return [one for one in passages if one.paragraph is not None and one.paragraph in positions]
    named = [one for one in passages if fold(one.place) == wanted.partition(":")[0]]
    return named or [one for one in passages if _is_under(text, one, wanted)]


def _is_under(text: PaperText, passage: PaperPassage, heading: str) -> bool:
    """Whether its section, or one around that, has this number or these words."""
    if not text.document or passage.paragraph is None:
        return False
    sections = text.document.lineage(text.document.paragraphs[passage.paragraph].section)
    names = (fold(f"{section.number} {section.title}").strip() for section in sections)
    if re.fullmatch(r"(?:\d+|[a-z]|[ivx]+)(?:\.\d+)*", heading):
        return any(name.partition(" ")[0].rstrip(".") == heading for name in names)
    return any(heading in name for name in names)
