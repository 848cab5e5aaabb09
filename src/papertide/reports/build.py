"""A whole report, from a paper's text and what is known of the paper and of its reader."""

import datetime as dt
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
    Evidence,
    Report,
)
from papertide.nlp.embedding import Embeddings
from papertide.nlp.llm import LanguageModel
from papertide.reports import advice, history
from papertide.reports.extraction import Claims, Extractor
from papertide.reports.llm import ModelWriter
from papertide.reports.paper_structure import passage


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
        reviewing=tuple(history.reviewing(*submission) for submission in background.submissions),
        changes=history.changes(background.diffs),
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
