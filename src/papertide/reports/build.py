"""A whole report, from a paper's text and what is known of the paper and of its reader."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from papertide.core.records.document import Document
from papertide.core.records.graph import Review, Submission
from papertide.core.records.graph_results import Diff
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Profile
from papertide.core.records.report import (
    CLAIM_SECTIONS,
    OWN_REMARKS,
    Basis,
    Claim,
    Concern,
    Evidence,
    Report,
    Reviewing,
)
from papertide.core.text import counted, tidy
from papertide.nlp.embedding import Embeddings
from papertide.nlp.llm import LanguageModel
from papertide.reports import advice
from papertide.reports.extraction import Claims, Extractor
from papertide.reports.llm import ModelWriter
from papertide.reports.paper_structure import passage, spans

_WEAKNESSES = re.compile(r"(?!.*strength).*(?:weakness|concern|reasons?.to.reject)", re.IGNORECASE)
_HEADING = re.compile(r"^\W*(?:weakness(?:es)?|cons|(?:\w+ )?concerns)\W*(?::|$)", re.I | re.M)
_STRONG_CRITICISM = re.compile(
    r"\b(?:(?:main|major|biggest|primary) (?:concern|weakness|issue|problem|criticism)"
    r"|not (?:\w+ )?(?:convinc|clear|novel|justif|compar|support|sufficient)|unconvinc"
    r"|insufficient)",
    re.IGNORECASE,
)
_MILD_CRITICISM = re.compile(
    r"\b(?:lack|limited|unclear|missing|weak\b|concern|incremental|marginal|fails? to"
    r"|should|not\b)",
    re.IGNORECASE,
)
_TRIVIAL = re.compile(r"\b(?:typos?|minor|no (?:major |obvious )?(?:concern|weakness))", re.I)
_REFERS_BACK = re.compile(r"(?:However, t|T)(?:his|hat|hese) (?:is|are|was|seems?|makes?)\b")
_MARKDOWN = re.compile(r"^[\s*#>+•-]+|\*\*")
_MOST_CONCERNS, _MOST_CHANGES, _MOST_SECTIONS = 4, 3, 3


@dataclass(frozen=True, slots=True)
class ReportContext:
    """Whom a report is for."""

    profile: Profile = field(default_factory=Profile)
    papers: Mapping[str, Paper] = field(default_factory=dict)
    """The records of the profile's picks."""
    language: str = ""


@dataclass(frozen=True, slots=True)
class PaperBackground:
    """What is known of a paper beyond its text."""

    version: str = ""
    """The version in the graph that the text is from."""
    notes: Sequence[str] = ()
    """Why a better text was not used."""
    cited: Mapping[int, Paper] = field(default_factory=dict)
    """The stored papers among its references, by position."""
    submissions: Sequence[tuple[Submission, Sequence[Review]]] = ()
    diffs: Sequence[Diff] = ()


def write_report(
    paper: Paper,
    document: Document | None,
    context: ReportContext,
    embeddings: Embeddings,
    model: LanguageModel | None = None,
    *,
    background: PaperBackground | None = None,
    earlier: Report | None = None,
    date: dt.date | None = None,
) -> Report:
    """With no document, it is written from the abstract. A model's failure shows in the notes.

    What a model wrote for an `earlier` report is kept, which spares asking it again.
    """
    basis: Basis = document.format if document else "abstract"
    document = document or Document("pdf", abstract=paper.abstract)
    document = replace(document, title=document.title or paper.title)
    described = replace(paper, abstract=paper.abstract or document.abstract or document.opening)
    profile, background = context.profile, background or PaperBackground()

    fits = advice.fits(described, profile, context.papers, embeddings)
    extractor = Extractor(document, embeddings)
    ranked = extractor.rank(described.text, fits[0].interest if fits else "")
    claims = extractor.extract(ranked, profile.report)

    writer = ModelWriter(model, context.language) if model else None
    if writer and extractor.candidates:
        claims |= _written_by_model(earlier) or writer.write(extractor, ranked, profile.report)

    claims["reading_focus"] = tuple(advice.starting_points(document, claims, profile.report.focus))
    claims["relevance_points"] = _relevance_points(described, profile, fits, extractor, claims)
    if writer:
        claims |= writer.translate({name: claims[name] for name in OWN_REMARKS})

    works = advice.cited_works(document, background.cited)
    picked = {pick.paper for pick in profile.picks() if pick.is_strong} - {paper.id}
    is_generated = any(claim.generated for section in claims.values() for claim in section)
    report = Report(
        paper=paper,
        basis=basis,
        version=background.version,
        claims={name: claims[name] for name in CLAIM_SECTIONS if claims.get(name)},
        recommendation=fits[0].recommendation if fits else "",
        minutes=advice.minutes(document),
        figure=advice.key_figure(document),
        table=advice.key_table(document),
        yours=tuple(work for work in works if work.paper in picked),
        leans_on=advice.leaned_on(works),
        reviewing=tuple(reviewing(*submission) for submission in background.submissions),
        changes=changes(background.diffs),
        model=model.name if model and is_generated else "",
        notes=(*background.notes, *(writer.notes if writer else ())),
        date=date,
        abstract=document.abstract,
    )
    quoted = {quote.paragraph for quote in report.evidence() if quote.paragraph is not None}
    return report.replace(
        next_actions=tuple(advice.next_actions(report, document)),
        passages={paragraph: passage(document, paragraph) for paragraph in sorted(quoted)},
    )


def reviewing(submission: Submission, reviews: Sequence[Review]) -> Reviewing:
    """The harshest reviewers come first, each with one concern."""
    by_score = sorted(reviews, key=lambda one: (one.score is None, one.score or 0, one.id))
    concerns = (
        Concern(quote=quote, review=review.id, writer=review.writer)
        for review in by_score
        if (quote := _main_concern(review))
    )
    return Reviewing(
        submission=submission.id,
        venue=submission.venue,
        decision=submission.decision or submission.outcome,
        scores=tuple(f"{review.score:g}" for review in by_score if review.score is not None),
        concerns=tuple(concerns)[:_MOST_CONCERNS],
    )


def changes(diffs: Sequence[Diff]) -> tuple[str, ...]:
    """A sentence on each of the latest versions that is known to have changed anything."""
    return tuple(_change(diff) for diff in diffs if diff.edits)[-_MOST_CHANGES:]


def _written_by_model(report: Report | None) -> Claims:
    sections = report.claims.items() if report else ()
    return {
        name: claims for name, claims in sections if claims[0].generated and name not in OWN_REMARKS
    }


def _relevance_points(
    paper: Paper, profile: Profile, fits: Sequence[advice.Fit], extractor: Extractor, claims: Claims
) -> tuple[Claim, ...]:
    """Each remark on relevance, with a sentence that the report does not quote yet."""
    quoted = [quote for section in claims.values() for claim in section for quote in claim.evidence]
    points = []
    for text, topic in advice.relevance_remarks(paper, profile, fits):
        quotes: tuple[Evidence, ...] = ()
        if profile.report.evidence != "less":
            quotes = extractor.evidence_on(topic, quoted)
        quoted += quotes
        points.append(Claim(text=text, evidence=quotes))
    return tuple(points)


def _change(diff: Diff) -> str:
    body = [edit for edit in diff.edits if edit.section not in ("Title", "Abstract")]
    front = [edit.section.lower() for edit in diff.edits if edit not in body]
    parts = [f"the {' and '.join(front)} changed"] if front else []
    if body:
        kinds = Counter(edit.kind for edit in body).most_common()
        counts = ", ".join(f"{count} {kind}" for kind, count in kinds)
        sections = Counter(edit.section for edit in body if edit.section)
        names = ", ".join(f"“{name}”" for name, _ in sections.most_common(_MOST_SECTIONS))
        where = f", most in {names}" if names else ""
        parts.append(f"{counted(len(body), 'paragraph')} ({counts}){where}")
    revision = diff.revision
    if not revision.submission_id and (number := re.search(r"v(\d+)$", revision.id)):
        version = f"Version {number[1]}"
    else:
        version = f"The revision of {revision.time:%Y-%m-%d}" if revision.time else "A revision"
    return f"{version}: {'; '.join(parts)}."


def _main_concern(review: Review) -> str:
    fields = (review.content or {}).items()
    listed = "\n".join(str(text) for name, text in fields if _WEAKNESSES.match(name))
    if not listed and (heading := _HEADING.search(review.text)):
        listed = review.text[heading.end() :]
    lines = (tidy(_MARKDOWN.sub("", line)) for line in (listed or review.text).splitlines())
    sentences = [statement for line in lines for statement in _statements(line)]

    def weight(place: int) -> float:
        text = sentences[place]
        if not 7 <= len(text.split()) <= 70 or _TRIVIAL.search(text) or text.endswith(":"):
            return 0
        strong = 2 if _STRONG_CRITICISM.search(text) else 0
        mild = 1 if _MILD_CRITICISM.search(text) else 0
        # Reviewers list first what matters most to them.
        return strong + mild + (1.5 / (1 + place) if listed else 0)

    best = max(range(len(sentences)), key=weight, default=None)
    return sentences[best] if best is not None and weight(best) > 0.5 else ""


def _statements(line: str) -> list[str]:
    """Its sentences. "This is my main concern" stays with the one that says what is."""
    found: list[tuple[int, int]] = []
    for start, end in spans(line):
        if found and _REFERS_BACK.match(line, start):
            found[-1] = (found[-1][0], end)
        else:
            found.append((start, end))
    return [line[start:end] for start, end in found]
