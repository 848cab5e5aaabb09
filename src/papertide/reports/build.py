"""A whole report, from a paper's text and what is known of the paper and of its reader."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from papertide.core.records.document import Document
from papertide.core.records.graph_results import Diff
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Profile
from papertide.core.records.report import (
    CLAIM_SECTIONS,
    OWN_REMARKS,
    Basis,
    Claim,
    Report,
)
from papertide.core.records.reviewing import Reviewing
from papertide.nlp.embedding import Embeddings
from papertide.nlp.llm import LanguageModel
from papertide.reports import advice
from papertide.reports.cited_works import cited_works, leaned_on
from papertide.reports.extraction import Claims, Extractor
from papertide.reports.history import changes
from papertide.reports.llm import ModelWriter
from papertide.reports.nearest_read import addition, difference, nearest_read
from papertide.reports.paper_structure import passage
from papertide.reports.sections import EXTRACTED, RESULTS, SUMMARY, ExtractedSection

_OPENING = 100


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
    reviewing: tuple[Reviewing, ...] = ()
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
    sections: Sequence[ExtractedSection] = (),
    only_best: bool = False,
) -> Report:
    """With no document, it is written from the abstract. A model's failure shows in the notes.

    A report on an abstract has only a summary and the main result. If `sections` are named, it has
    those of the extracted ones, and no other takes a sentence away from them. With
    `only_best`, each has one sentence.
    What a model wrote for an `earlier` report is kept, which spares asking it again.
    """
    basis: Basis = document.format if document else "abstract"
    document = _with_known_parts(document, paper)
    described = replace(paper, abstract=paper.abstract or document.abstract or document.opening)
    profile, background = context.profile, background or PaperBackground()

    fits = advice.fits(described, profile, context.papers, embeddings)
    extractor = Extractor(document, embeddings)
    wanted = {section: section.most_sentences(profile.report) for section in sections or EXTRACTED}
    if basis == "abstract" and not sections:  # More would be the abstract in another order.
        wanted = {SUMMARY: 1, RESULTS: 1}
    if only_best:
        wanted = dict.fromkeys(wanted, 1)
    ranked = extractor.rank(wanted, fits[0].interest if fits else "")
    claims = extractor.extract(ranked, wanted, profile.report)

    writer = ModelWriter(model, context.language) if model else None
    if writer and extractor.candidates:
        claims |= _written_by_model(earlier) or writer.write(extractor, ranked, wanted)

    claims["reading_focus"] = tuple(advice.starting_points(document, claims, profile.report.focus))
    claims["relevance_points"] = _relevance_points(
        described, context, fits, background.cited, extractor, claims
    )
    if writer:
        claims |= writer.translate({name: claims[name] for name in OWN_REMARKS})

    works = cited_works(document, background.cited)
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
        leans_on=leaned_on(works),
        reviewing=background.reviewing,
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


def _written_by_model(report: Report | None) -> Claims:
    sections = report.claims.items() if report else ()
    return {
        name: claims for name, claims in sections if claims[0].generated and name not in OWN_REMARKS
    }


def _with_known_parts(document: Document | None, paper: Paper) -> Document:
    """The record's title and abstract stand in where the text has none."""
    document = document or Document("pdf")
    # A record without an abstract of its own has the text's first words instead.
    known = "" if paper.abstract[:_OPENING] in document.opening else paper.abstract
    return replace(
        document, title=document.title or paper.title, abstract=document.abstract or known
    )


def _relevance_points(
    paper: Paper,
    context: ReportContext,
    fits: Sequence[advice.Fit],
    cited: Mapping[int, Paper],
    extractor: Extractor,
    claims: Claims,
) -> tuple[Claim, ...]:
    """Each remark on relevance, with a sentence that the report does not quote yet."""
    profile = context.profile
    quoted = [quote for section in claims.values() for claim in section for quote in claim.evidence]
    has_quotes = profile.report.evidence != "less" and bool(extractor.document.paragraphs)
    read = nearest_read(paper, profile, context.papers, cited, extractor.embeddings)
    last = []
    if read:
        quotes = difference(read, cited, extractor, quoted) if has_quotes else ()
        quoted += quotes
        last.append(Claim(text=addition(paper, read, read in cited.values()), evidence=quotes))
    points = []
    for text, topic in advice.relevance_remarks(paper, profile, fits, read):
        quotes = extractor.evidence_on(topic, quoted) if has_quotes else ()
        quoted += quotes
        points.append(Claim(text=text, evidence=quotes))
    return (*points, *last)
