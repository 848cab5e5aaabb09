"""The papers related to one. A score is the likeness of subjects, and what each tie adds."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from papertide.core.records.paper import Paper
from papertide.core.records.search import Related, Relation, Scope
from papertide.core.text import FORMULA
from papertide.graph import works
from papertide.graph.search import relations as ties
from papertide.graph.search.binary_vectors import Sketches
from papertide.graph.search.bm25 import Words
from papertide.graph.search.context import SearchContext
from papertide.graph.search.facets import allowed
from papertide.nlp.similarity import similarity
from papertide.nlp.terms import distinct, phrases_of
from papertide.store.search.index import Rows

SAME_SUBJECT = 0.45
"""On the scale of `similarity`."""
_PROPOSED = 20
_TERMS, _PHRASES, _WEIGHED = 40, 3, 12
_SAME = Relation("same-subject", "same subject")


def similar(shelf: SearchContext, paper: Paper, scope: Scope, limit: int) -> list[Related]:
    among, most = allowed(shelf.index, scope), max(limit, _PROPOSED)
    words, authors = Words(shelf.index, among, paragraphs=False), ties.Authors(shelf.index, paper)
    tied: Mapping[str, list[ties.PaperRelation]] = defaultdict(list)
    with shelf.database.reading() as connection:
        forums = list(ties.forums(connection, paper))
        for id, tie in ties.by_references(connection, paper):
            if scope.papers is None or id in scope.papers:
                tied[id].append(tie)
    # One more of each, since the paper finds itself.
    numbers = _on_its_subject(shelf, words, paper, among, most + 1)
    numbers += authors.proposed(among, most + 1)
    ids = set(shelf.index.ids_of(np.array(numbers, np.int64)).values())
    ids.update(sorted(tied, key=lambda id: (-sum(tie.worth for tie in tied[id]), id))[: 3 * most])
    with shelf.database.reading() as connection:
        others = list(
            works.get(connection, ids - {paper.id, *(f.paper.id for f in forums)}).values()
        )

    likeness = similarity(shelf.embeddings, [paper.text], [other.text for other in others])[0]
    found = []
    for other, alike in zip(others, likeness.tolist(), strict=True):
        is_same = alike >= SAME_SUBJECT
        its = [*tied[other.id], *filter(None, [authors.tie(other, is_same_subject=is_same)])]
        if relations := (*(tie.relation for tie in its), *[_SAME] * is_same):
            found.append(Related(other, round(alike + sum(tie.worth for tie in its), 4), relations))
    found.sort(key=lambda each: (-each.score, each.paper.id))
    return [*forums, *(_with_phrases(each, paper, words) for each in found[:limit])][:limit]


def _on_its_subject(
    shelf: SearchContext, words: Words, paper: Paper, among: Rows | None, most: int
) -> list[int]:
    # Those of the title come first, then those of the abstract's opening.
    terms = [key for key in phrases_of(paper.text) if key.count(" ") < 2][:_TERMS]
    numbers = words.proposed(terms, most) if terms else []
    if (vectors := shelf.embeddings.vectors([paper.text])) is not None:
        numbers += Sketches(shelf).complete_if_few(among).nearest(vectors[0], among, most)
    return numbers


def _with_phrases(related: Related, paper: Paper, words: Words) -> Related:
    """Name the subject by what both say: phrases, and rare words that are names or in titles."""
    if _SAME not in related.relations:
        return related
    ours, theirs = (phrases_of(FORMULA.sub(",", each.text)) for each in (paper, related.paper))
    in_titles = Counter([*phrases_of(paper.title), *phrases_of(related.paper.title)])
    reach = {
        key: (1 + in_titles[key]) * (0.3, 1, 1.2, 1.3)[key.count(" ")]
        for key in ours
        if key in theirs and (" " in key or key in in_titles or not ours[key].islower())
    }
    widest = sorted(reach, key=lambda key: -reach[key])[:_WEIGHED]
    telling = [key for key in widest if " " in key or words.is_rare(key)]
    telling.sort(key=lambda key: -reach[key] * words.weight(key))
    phrases = distinct((ours[key] for key in telling), _PHRASES)
    said = f"{_SAME.text}: {', '.join(phrases)}" if phrases else _SAME.text
    return replace(related, relations=(*related.relations[:-1], replace(_SAME, text=said)))
