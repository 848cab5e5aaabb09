"""The papers related to one. A score is the likeness of subjects, plus what each relation adds."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np

from papertide.core.records.graph import Review, Submission, Work
from papertide.core.records.paper import CITED_ONLY, Paper
from papertide.core.records.reviewing import venue_name
from papertide.core.records.search import Related, Relation, Scope
from papertide.core.text import FORMULA
from papertide.graph import versions
from papertide.graph.citation_links import CITING, CitationLinks, WeightedRelation, papers_or_works
from papertide.graph.search.authors import papers_of
from papertide.graph.search.bm25 import WordSearch
from papertide.graph.search.indexing import SearchContext, papers_in_scope
from papertide.graph.search.vectors import BinaryVectors
from papertide.nlp.embedding import Embeddings, similarity
from papertide.nlp.people import LARGEST_TEAM, name_key
from papertide.nlp.terms import distinct, phrases_of
from papertide.store.database import Connection
from papertide.store.graph import queries
from papertide.store.search_index import Index, Rows

_EACH_AUTHOR = 0.1
_RARE_NAME = 5
"""A name that is on more papers than these may be several people's."""
_NAMED = 3
_SAME_SUBJECT = 0.45
"""On the scale of `similarity`."""
_PROPOSED = 20
_TERMS, _PHRASES, _WEIGHED = 40, 3, 12
_SAME = Relation("same-subject", "same subject")


def similar(
    context: SearchContext, id: str, paper: Paper, scope: Scope, limit: int, *, works: bool
) -> list[Related]:
    """`id` is the graph's for the paper. With `works`, those that are not stored are found too."""
    among, most = papers_in_scope(context.index, scope), max(limit, _PROPOSED)
    words = WordSearch(context.index, among, paragraphs=False)
    authors = _Authors(context.index, paper)
    # One more of each, since the paper finds itself.
    numbers = _on_its_subject(context, words, paper, among, most + 1)
    numbers += authors.proposed(among, most + 1)
    ids = set(context.index.ids_of(np.array(numbers, np.int64)).values())
    with context.database.reading() as connection:
        forums = list(_submissions(connection, paper))
        by_citations = CitationLinks(connection, id).relations()
        unwanted = set() if works else queries.holders(connection, Work, "id", by_citations)
        weights = {
            other: sum(link.weight for link in links)
            for other, links in by_citations.items()
            if other not in unwanted and (scope.papers is None or other in scope.papers)
        }
        ids.update(sorted(weights, key=lambda other: (-weights[other], other))[: 3 * most])
        others = papers_or_works(connection, ids - {id, *(forum.paper.id for forum in forums)})

    texts = [other.text for other in others.values()]
    likeness = similarity(context.embeddings, [paper.text], texts)[0]
    found = []
    for (other_id, other), alike in zip(others.items(), likeness.tolist(), strict=True):
        is_same = alike >= _SAME_SUBJECT
        links = [*by_citations.get(other_id, ())]
        if shared_authors := authors.relation_to(other, is_same_subject=is_same):
            links.append(shared_authors)
        if is_same:
            links.append(WeightedRelation(_SAME, 0))
        if links:
            score = round(alike + sum(link.weight for link in links), 4)
            found.append(Related(other, score, tuple(link.relation for link in links)))
    found.sort(key=lambda related: (-related.score, related.paper.id))
    return [*forums, *(_with_phrases(related, paper, words) for related in found[:limit])][:limit]


def similar_among(
    embeddings: Embeddings, paper: Paper, others: Mapping[Paper, Sequence[Relation]]
) -> list[Related]:
    """Of papers that were found elsewhere, each with the citations between it and this one."""
    likeness = similarity(embeddings, [paper.text], [other.text for other in others])[0]
    found = []
    for (other, citations), alike in zip(others.items(), likeness.tolist(), strict=True):
        if relations := (*citations, *[_SAME] * (alike >= _SAME_SUBJECT)):
            found.append(Related(other, round(alike + CITING * len(citations), 4), relations))
    return sorted(found, key=lambda related: (-related.score, related.paper.id))


def _submissions(connection: Connection, paper: Paper) -> Iterator[Related]:
    submissions = list(queries.find(connection, Submission, paper_id=paper.id))
    forums = versions.submissions_as_papers(connection, submissions)
    for row, forum in zip(submissions, forums, strict=True):
        notes = queries.find(connection, Review, submission_id=row.id, kind="review")
        scores = [note.score for note in notes if note.score is not None]
        said = f"its submission to {venue_name(row.venue) if row.venue else 'OpenReview'}"
        said += " (matched by its abstract)" if row.linked_by == "abstract" else ""
        said += f", {row.decision}" if row.decision else ""
        said += f", mean score {fmean(scores):.1f}" if scores else ""
        yield Related(forum, 1.0, (Relation("submission", said),))


class _Authors:
    """A paper's authors that have a given name or initial, each with the papers of that name."""

    def __init__(self, index: Index, paper: Paper) -> None:
        team = paper.authors if len(paper.authors) <= LARGEST_TEAM else paper.authors[:1]
        keys = {name_key(name): name for name in team}
        self._papers = {key: papers_of(index, name) for key, name in keys.items() if " " in key}

    def proposed(self, among: Rows | None, most: int) -> list[int]:
        """The papers with the most and rarest of the names."""
        weight: Counter[int] = Counter()
        for numbers in self._papers.values():
            inside = numbers if among is None else np.intersect1d(numbers, among)
            weight.update(dict.fromkeys(inside.tolist(), 1 + (len(numbers) <= _RARE_NAME)))
        return sorted(weight, key=lambda number: (-weight[number], -number))[:most]

    def relation_to(self, other: Paper, *, is_same_subject: bool) -> WeightedRelation | None:
        """One common name says nothing, unless the subject is the same too."""
        shared = {key: name for name in other.authors if (key := name_key(name)) in self._papers}
        is_rare = any(len(self._papers[key]) <= _RARE_NAME for key in shared)
        if not shared or not (len(shared) > 1 or is_rare or is_same_subject):
            return None
        names = list(shared.values())
        said = f"also by {', '.join(names[:_NAMED])}"
        said += f" and {len(names) - _NAMED} more" if len(names) > _NAMED else ""
        return WeightedRelation(
            Relation("shared-authors", said), _EACH_AUTHOR * min(len(names), _NAMED)
        )


def _on_its_subject(
    context: SearchContext, words: WordSearch, paper: Paper, among: Rows | None, most: int
) -> list[int]:
    # Those of the title come first, then those of the abstract's opening.
    terms = [term for term in phrases_of(paper.text).values() if term.count(" ") < 2][:_TERMS]
    numbers = words.proposed(terms, most) if terms else []
    if (vectors := context.embeddings.vectors([paper.text])) is not None:
        numbers += BinaryVectors(context).complete_if_few(among).nearest(vectors[0], among, most)
    return numbers


def _with_phrases(related: Related, paper: Paper, words: WordSearch) -> Related:
    """Name the subject by what both say: phrases, and rare words that are names or in titles."""
    if _SAME not in related.relations:
        return related
    ours, theirs = (phrases_of(FORMULA.sub(",", text)) for text in (paper.text, related.paper.text))
    in_titles = Counter([*phrases_of(paper.title), *phrases_of(related.paper.title)])
    reach = {
        key: (1 + in_titles[key]) * (0.3, 1, 1.2, 1.3)[key.count(" ")]
        for key in ours
        if key in theirs and (" " in key or key in in_titles or not ours[key].islower())
    }
    widest = sorted(reach, key=lambda key: -reach[key])[:_WEIGHED]
    telling = [key for key in widest if " " in key or words.is_rare(ours[key])]
    telling.sort(key=lambda key: -reach[key] * words.weight(ours[key]))
    phrases = distinct((ours[key] for key in telling), _PHRASES)
    is_bare_title = CITED_ONLY in (paper.source, related.paper.source)
    if is_bare_title and not phrases and related.relations[1:]:  # Titles are too easily alike.
        return replace(related, relations=related.relations[:-1])
    said = f"{_SAME.text}: {', '.join(phrases)}" if phrases else _SAME.text
    return replace(related, relations=(*related.relations[:-1], replace(_SAME, text=said)))
