"""A whole report, from a paper's text and what is known of its reader."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from papertide.core.records.document import Document
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Profile
from papertide.core.records.report import HEADINGS, Basis, Claim, Evidence, Field, Report
from papertide.nlp.embedding import Embeddings
from papertide.nlp.llm import LanguageModel
from papertide.nlp.similarity import similarity
from papertide.nlp.terms import runs, stemmed
from papertide.reports import advice
from papertide.reports.extraction import Candidate, candidates, extract, rank
from papertide.reports.llm import ModelWriter
from papertide.reports.paper_structure import evidence, passage, sentences_of

_RECOMMENDATIONS = {"close": "read_closely", "near": "skim", "far": "skip"}
OWN_REMARKS: tuple[Field, ...] = ("relevance_points", "reading_focus")
_COMPARED = 6


@dataclass(frozen=True, slots=True)
class ReportContext:
    profile: Profile = field(default_factory=Profile)
    papers: Mapping[str, Paper] = field(default_factory=dict)
    """The records of the profile's picks."""
    language: str = ""


def write_report(
    paper: Paper,
    document: Document | None,
    audience: ReportContext,
    embeddings: Embeddings,
    model: LanguageModel | None = None,
    *,
    cited: Mapping[int, Paper] | None = None,
    written: Mapping[Field, tuple[Claim, ...]] | None = None,
) -> Report:
    """With no document, from the abstract. A model's failure only shows in the notes.

    `cited` has the stored papers among the references. `written` spares asking the model again.
    """
    basis: Basis = document.format if document else "abstract"
    document = document or Document("pdf", abstract=paper.abstract)
    document = replace(document, title=document.title or paper.title)
    described = replace(paper, abstract=paper.abstract or document.abstract or document.opening)
    profile, sentences = audience.profile, sentences_of(document)
    fits = advice.fits(described, profile, audience.papers, embeddings)
    interest = fits[0].interest if fits and fits[0].closeness != "far" else ""
    pool = candidates(document.title, sentences)
    ranked = rank(pool, described.text, interest, embeddings)
    claims = extract(document, pool, ranked, profile.report, embeddings)

    writer = model and ModelWriter(model, audience.language)
    if writer and pool:
        claims |= written or writer.fields(document, sentences, ranked, profile.report)
    claims["reading_focus"] = tuple(advice.starting_points(document, claims, profile.report.focus))
    claims["relevance_points"] = ()
    for text, words in advice.remarks(described, profile, fits):
        is_quoted = profile.report.evidence != "less"
        quotes = _passage_on(words, document, pool, claims, embeddings) if is_quoted else ()
        claims["relevance_points"] += (Claim(text=text, evidence=quotes),)
    if writer:
        claims |= writer.translated({name: claims[name] for name in OWN_REMARKS})

    works = advice.cited_works(document, cited or {})
    picked = {pick.paper for pick in profile.picks() if pick.is_strong} - {paper.id}
    is_generated = any(claim.generated for each in claims.values() for claim in each)
    report = Report(
        paper=paper,
        basis=basis,
        claims={name: claims[name] for name in HEADINGS if claims.get(name)},
        recommendation=_RECOMMENDATIONS[fits[0].closeness] if fits else "",
        minutes=advice.minutes(document),
        figure=advice.key_figure(document),
        table=advice.key_table(document),
        yours=tuple(each for each in works if each.paper in picked),
        leans_on=advice.leaned_on(works),
        model=model.name if model and is_generated else "",
        notes=tuple(writer.notes) if writer else (),
    )
    places = sorted({each.paragraph for each in report.evidence() if each.paragraph is not None})
    return report.replace(
        next_actions=tuple(advice.next_actions(report, document)),
        abstract=document.abstract,
        passages={place: passage(document, place) for place in places},
    )


def _passage_on(
    interest: str,
    document: Document,
    pool: Sequence[Candidate],
    claims: Mapping[Field, Sequence[Claim]],
    embeddings: Embeddings,
) -> tuple[Evidence, ...]:
    """The sentence that says most about it, of those that the report does not quote yet."""
    words = {stemmed(word) for run in runs(interest) for word in run}
    quoted = " ".join(e.quote for each in claims.values() for claim in each for e in claim.evidence)

    def merit(each: Candidate) -> float:
        return 4 * sum(each.words.get(word, 0) for word in sorted(words)) + each.merit

    free = (each for each in pool if words & each.words.keys() and each.sentence.text not in quoted)
    best = [each.sentence for each in sorted(free, key=merit, reverse=True)[:_COMPARED]]
    if not best:
        return ()
    closeness = similarity(embeddings, [each.text for each in best], [interest])
    return (evidence(document, best[int(closeness.argmax())]),)
