"""What a paper adds to the nearest one that its reader has read."""

from collections.abc import Mapping, Sequence

from papertide.core.records.paper import Paper
from papertide.core.records.profile import Profile
from papertide.core.records.report import Evidence
from papertide.core.text import short_title
from papertide.nlp.embedding import Embeddings, similarity
from papertide.nlp.subjects import subjects_of, unlike
from papertide.nlp.topics import mentions
from papertide.reports.extraction import Extractor
from papertide.reports.sections import CONTRIBUTIONS
from papertide.reports.sentence_models import Judged

_LATEST = 60
_NEAR, _FOR_BEING_CITED = 0.5, 0.15
_MOST_TOPICS = 3
_CLAIMS_COMPARED, _LEAST_MERIT = 8, 0.15


def nearest_read(
    paper: Paper,
    profile: Profile,
    papers: Mapping[str, Paper],
    cited: Mapping[int, Paper],
    embeddings: Embeddings,
) -> Paper | None:
    """Among the latest that were read, and all that it cites. None if none is on its subject."""
    picks = sorted(profile.picks(), key=lambda pick: pick.day)
    read = [
        p.paper for p in picks if p.kind == "read" and p.paper != paper.id and p.paper in papers
    ]
    citing = {other.id for other in cited.values()}
    others = [papers[id] for id in dict.fromkeys(read) if id in citing or id in read[-_LATEST:]]
    if not others:
        return None
    nearness = similarity(embeddings, [paper.text], [other.text for other in others])[0]
    nearness = nearness + [_FOR_BEING_CITED * (other.id in citing) for other in others]
    return others[nearness.argmax()] if nearness.max() >= _NEAR else None


def addition(paper: Paper, read: Paper, is_cited: bool) -> str:
    """Only the two abstracts are compared, and the remark says so."""
    topics = sorted(subjects_of(paper).values(), key=lambda one: (not one.is_in_title, -one.uses))
    known = [topic.name for topic in subjects_of(read).values()]
    new = (topic.name for topic in topics if not mentions(read.text, topic.name))
    text = f"Of the papers that you have read, the nearest is “{short_title(read.title)}”"
    text += ", which it cites." if is_cited else "."
    if names := unlike(new, _MOST_TOPICS, known):
        text += f" Going by their abstracts, this one adds: {', '.join(names)}."
    return text


def difference(
    read: Paper, cited: Mapping[int, Paper], extractor: Extractor, quoted: Sequence[Evidence]
) -> tuple[Evidence, ...]:
    """What the authors say of that paper, or else their claim that is least like it."""
    targets = {place for place, other in cited.items() if other.id == read.id}
    said = extractor.quoted_in(quoted)

    def frankness(one: Judged) -> float:
        """High where they find fault with it or set their work against it, and it alone."""
        citations = [mention for mention in one.sentence.mentions if mention.kind == "citation"]
        if one in said or not any(mention.target in targets for mention in citations):
            return 0
        stance = 1 - one.jobs["aside"] - (one.jobs["background"] + one.jobs["method"]) / 2
        return stance * extractor.merits.legible[one] / len(citations)

    frankest = max(extractor.candidates, key=frankness, default=None)
    if frankest and frankness(frankest) >= _LEAST_MERIT:
        return (extractor.evidence(frankest),)
    merits = {one: extractor.merits.of(one, CONTRIBUTIONS, said) for one in extractor.candidates}
    best = sorted(merits, key=merits.__getitem__, reverse=True)[:_CLAIMS_COMPARED]
    claims = list(extractor.unsaid((one for one in best if merits[one] >= _LEAST_MERIT), said))
    if not claims:
        return ()
    return (extractor.evidence(claims[extractor.likeness(claims, read.text).argmin()]),)
