"""The JSON shapes that front ends hand out. Their keys are released: add to them, never rename."""

import datetime as dt
from collections.abc import Container
from dataclasses import asdict, replace
from typing import Any

from pydantic import BaseModel

from papertide.core.http.service import public_address
from papertide.core.records.digest import Digest, DigestView, Entry, Verdict, Week, digest_note
from papertide.core.records.document import Document
from papertide.core.records.events import Reply
from papertide.core.records.graph_results import Diff, Neighbourhood, label
from papertide.core.records.paper import CITED_ONLY, Paper, known_date
from papertide.core.records.profile import Profile
from papertide.core.records.report import Report
from papertide.core.records.search import Hit, Related
from papertide.core.records.unread import UnreadWorks, search_link
from papertide.reports.render import to_payload


def paper_json(paper: Paper) -> dict[str, Any]:
    return {
        "id": paper.id,
        "title": paper.title,
        "authors": paper.authors,
        "categories": paper.categories,
        "date": paper.date,
        "published": known_date(paper) or None,
        "url": paper.link,
        "abstract": paper.abstract,
    }


def entry_json(entry: Entry) -> dict[str, Any]:
    return {"rank": entry.rank, **paper_json(entry.paper)} | entry.model_dump(exclude={"paper"})


def digest_json(digest: Digest, in_zotero: Container[str] = ()) -> dict[str, Any]:
    """A digest as the command line gives it: flat `papers`. A new front end uses this shape too."""
    return digest.model_dump(exclude={"entries", "arm"}) | {
        "note": digest_note(digest),
        "papers": [
            entry_json(entry) | {"in_zotero": entry.paper.id in in_zotero}
            for entry in digest.entries
        ],
    }


class DayList(BaseModel):
    # A digest as the HTTP API gives it: `entries`, each with its paper nested.
    date: dt.date
    first_date: dt.date
    considered: int
    note: str
    entries: list[Entry]
    verdicts: dict[str, Verdict]
    in_zotero: list[str]
    earlier: dt.date | None
    later: dt.date | None


def day_list(view: DigestView) -> DayList:
    return DayList(
        date=view.digest.date,
        first_date=view.digest.first_date,
        considered=view.digest.considered,
        note=digest_note(view.digest),
        entries=list(view.digest.entries),
        verdicts=view.verdicts,
        in_zotero=sorted(view.in_zotero),
        earlier=view.earlier,
        later=view.later,
    )


def reply_json(reply: Reply) -> dict[str, Any]:
    return {
        "selected": [paper.id for paper in reply.selected],
        "rejected": [paper.id for paper in reply.rejected],
        "changes": reply.changes,
        "not_understood": reply.not_understood,
        "answers": reply.answers,
        "guess": reply.guess,
    }


def week_json(week: Week) -> dict[str, Any]:
    return week.model_dump(mode="json") | {
        "read": list(map(paper_json, week.read)),
        "missed": list(map(entry_json, week.missed)),
    }


def profile_json(name: str, profile: Profile) -> dict[str, Any]:
    return {
        "reader": name,
        **profile.model_dump(mode="json", exclude={"skipped", "rejected", "active_days"}),
        "muted": list(profile.muted),
        "muted_strengths": profile.muted,
        "feeds": list(map(public_address, profile.feeds)),
    }


def report_json(report: Report) -> dict[str, Any]:
    return paper_json(report.paper) | to_payload(report)


def document_json(document: Document) -> dict[str, Any]:
    """The record itself, with each part's section by title as well as by position."""
    value = asdict(document)
    for part in (*value["paragraphs"], *value["figures"], *value["tables"]):
        position = part["section"]
        part.update(section=document.section_title(position), section_index=position)
    for part, paragraph in zip(value["paragraphs"], document.paragraphs, strict=True):
        part.update(cites=paragraph.cites, refs=paragraph.refs)
    for reference in value["references"]:
        reference.update(arxiv_id=reference["arxiv_id"] or None, doi=reference["doi"] or None)
    return value


def hit_json(hit: Hit) -> dict[str, Any]:
    return paper_json(hit.paper) | {
        "score": hit.score,
        "snippet": hit.snippet.text,
        "marks": hit.snippet.marks,
        "paragraph": hit.paragraph,
        "section": hit.section,
        "in_zotero": hit.in_zotero,
    }


def related_json(related: Related) -> dict[str, Any]:
    relations = list(map(asdict, related.relations))
    return paper_json(related.paper) | {
        "score": related.score,
        "relations": relations,
        "stored": related.paper.source != CITED_ONLY,
    }


def unread_json(found: UnreadWorks) -> dict[str, Any]:
    works = [
        paper_json(work.paper)
        | {
            "search_url": None if work.paper.link else search_link(work.paper),
            "stored": work.paper.source != CITED_ONLY,
            "saved": work.is_saved,
            "cited_by": [{"id": own.id, "title": own.title} for own in work.cited_by],
        }
        for work in found.works
    ]
    return asdict(replace(found, works=())) | {"works": works}


def neighbourhood_json(found: Neighbourhood) -> dict[str, Any]:
    nodes = sorted(found.nodes, key=found.hops.__getitem__)
    return {
        "nodes": [
            {
                "hops": found.hops[node],
                "type": node.table,
                "id": node.id,
                "label": label(found.nodes[node]),
            }
            for node in nodes
        ],
        "links": [
            {key: str(value) for key, value in link._asdict().items()} for link in found.links
        ],
        "complete": found.is_complete,
    }


def diff_json(diff: Diff) -> dict[str, Any]:
    return {
        "before": diff.revision.before_id,
        "after": diff.revision.id,
        "time": diff.revision.time,
        "full_text": diff.has_full_text,
        "edits": list(map(asdict, diff.edits)),
        "reviews": [{"id": note.id, "label": label(note)} for note in diff.reviews],
    }
