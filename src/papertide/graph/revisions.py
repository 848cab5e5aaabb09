"""What changed between consecutive versions, and which notes were written in between."""

import datetime as dt
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from rapidfuzz.distance import Indel, LCSseq

from papertide.core.records.graph import (
    Change,
    Paragraph,
    Review,
    Revision,
    RevisionReview,
    Version,
)
from papertide.core.records.graph_results import Diff, ParagraphEdit
from papertide.core.text import words
from papertide.core.word_diff import MOST_WORDS_COMPARED
from papertide.store.database import Connection
from papertide.store.graph import queries, writing
from papertide.store.graph.queries import Moment

_StepKind = Literal["unchanged", "changed", "added", "removed", "split", "merged"]

_CONTEXT_LENGTH = 200
_ALIKE = 0.45
_ALIKE_IN_PLACE = 0.3
"""Enough for two paragraphs that follow or precede a matched pair."""
_SHARE_OF_A_PIECE_KEPT = 0.6
_FEWEST_WORDS_OF_A_PIECE = 3
_MOST_PIECES = 12
_MOST_HOLDERS_OF_A_RARE_TERM = 10
_CANDIDATES = 3


@dataclass(frozen=True, slots=True)
class AlignmentStep:
    kind: _StepKind
    before: tuple[int, ...]
    """Positions in the earlier version: none if added, several if merged."""
    after: tuple[int, ...]
    """Positions in the later version: none if removed, several if split."""
    similarity: float = 0
    """The share of words kept in order, from 0 to 1, ignoring case and punctuation."""
    moved: bool = False
    """Out of order with the rest, whether or not its text changed."""


def record_revisions(
    connection: Connection, chain: Sequence[Version], rewritten: Collection[str] = ()
) -> None:
    """Join each version to the one before. `rewritten` names those whose text just changed."""
    ids = {version.id for version in chain}
    stored = {row.id: row for row in queries.find(connection, Revision, id=ids)}
    wanted = {after.id: before.id for before, after in pairwise(chain)}
    outdated = [
        row.id
        for row in stored.values()
        if row.before_id in ids
        and (row.before_id != wanted.get(row.id) or {row.before_id, row.id} & set(rewritten))
    ]
    writing.remove_ids(connection, Revision, outdated)
    for before, after in pairwise(chain):
        if after.id in outdated or after.id not in stored:
            writing.put(connection, _compare(connection, before, after))


def redate(
    connection: Connection, version_id: str, time: dt.datetime, *, estimated: bool = False
) -> None:
    """Set the time of a version, and of the revision that leads to it, which has its id."""
    writing.change(connection, Version, {"id": version_id}, time=time, estimated=estimated)
    writing.change(connection, Revision, {"id": version_id}, time=time)


def link_reviews(connection: Connection, chain: Sequence[Version], notes: Sequence[Review]) -> None:
    """Join each note to the revision that followed it."""
    edges = [
        RevisionReview(after.id, note.id)
        for before, after in pairwise(chain)
        for note in notes
        if before.time and note.time and after.time and before.time < note.time <= after.time
    ]
    writing.add_missing(connection, edges)


def diff_of(connection: Connection, revision: Revision, as_of: Moment) -> Diff:
    links = queries.find(connection, RevisionReview, as_of, revision_id=revision.id)
    notes = queries.find(connection, Review, as_of, id={link.review_id for link in links})
    ends = [revision.before_id or "", revision.after_id or ""]
    return Diff(
        revision,
        tuple(map(_edit, revision.hunks)),
        tuple(sorted(notes, key=lambda note: str(note.time))),
        len(queries.holders(connection, Paragraph, "version_id", ends)) == len(ends),
    )


def align(before: Sequence[str], after: Sequence[str]) -> list[AlignmentStep]:
    """Every paragraph of both versions is in exactly one step. Steps follow the later version.

    Equal paragraphs are the anchors. Each of the others is compared only with the few that share
    its rare word pairs, and with its neighbour's neighbour, so time grows with the text's length.
    """
    old, new = _Paragraphs(before), _Paragraphs(after)
    matching = _Matching(old, new)
    matching.match_equal(only_unique=True)
    matching.match_neighbours(1)
    matching.match_equal(only_unique=False)
    matching.match_alike()
    matching.match_neighbours(_ALIKE_IN_PLACE)
    return _steps(matching.matches, old, new)


def _edit(hunk: dict[str, Any]) -> ParagraphEdit:
    keys = ("kind", "section", "original_lines", "modified_lines")
    kind, *texts = (str(hunk.get(key) or "") for key in keys)
    return ParagraphEdit(kind or "changed", *texts)


def _compare(connection: Connection, before: Version, after: Version) -> Iterator[object]:
    hunks = [
        {"kind": "changed", "section": section, "original_lines": old, "modified_lines": new}
        for section, old, new in (
            ("Title", before.title, after.title),
            ("Abstract", before.abstract, after.abstract),
        )
        if old and new and old != new
    ]
    olds, news = (
        list(queries.find(connection, Paragraph, version_id=version.id))
        for version in (before, after)
    )
    steps = align(_comparable_texts(olds), _comparable_texts(news)) if olds and news else []
    for step in steps:
        if step.kind == "unchanged" and not step.moved:
            continue
        kind = "moved" if step.kind == "unchanged" else step.kind
        old_ids: list[str | None] = [olds[place].id for place in step.before]
        new_ids: list[str | None] = [news[place].id for place in step.after]
        pairs = ((old, new) for old in old_ids or [None] for new in new_ids or [None])
        for piece, (old_id, new_id) in enumerate(pairs):
            id = f"{after.id}/d{len(hunks)}.{piece}"
            yield Change(id, after.id, len(hunks), kind, old_id, new_id, step.similarity)
        hunks.append({"kind": kind} | _hunk(step, olds, news))
    yield Revision(after.id, before.id, after.id, after.submission_id, after.time, tuple(hunks))


def _comparable_texts(paragraphs: Sequence[Paragraph]) -> list[str]:
    """The texts with keys for printed numbers, since one new reference renumbers the rest."""
    texts = []
    for paragraph in paragraphs:
        parts: list[str] = []
        reached = 0
        for mention in sorted(paragraph.mentions, key=lambda mention: mention.start):
            parts += (paragraph.text[reached : mention.start], mention.key)
            reached = max(reached, mention.end)
        texts.append("".join(parts) + paragraph.text[reached:])
    return texts


def _hunk(
    step: AlignmentStep, olds: Sequence[Paragraph], news: Sequence[Paragraph]
) -> dict[str, Any]:
    """A step as it is stored: placed in the earlier version unless added, counted from 1."""
    rows, places = (olds, step.before) if step.before else (news, step.after)
    hunk: dict[str, Any] = {
        "section": rows[places[0]].heading,
        "paragraph_idx": places[0] + 1,
        "original_lines": "\n\n".join(olds[place].text for place in step.before),
        "modified_lines": "\n\n".join(news[place].text for place in step.after),
    }
    for side, place, nearest in (
        ("before", places[0] - 1, slice(-_CONTEXT_LENGTH, None)),
        ("after", places[-1] + 1, slice(_CONTEXT_LENGTH)),
    ):
        neighbour = rows[place] if 0 <= place < len(rows) else None
        hunk[f"context_{side}"] = neighbour.text[nearest] if neighbour else ""
        hunk[f"{side}_section"] = neighbour.heading if neighbour else ""
        hunk[f"{side}_paragraph_idx"] = place + 1 if neighbour else None
    return hunk


class _Match(NamedTuple):
    old: range
    new: range
    similarity: float


class _Paragraphs:
    """One version's paragraphs during an alignment. The `free` ones have no match yet."""

    def __init__(self, paragraphs: Sequence[str]) -> None:
        self.texts = [" ".join(text.split()) for text in paragraphs]
        self.words = [(words(text) or [text])[:MOST_WORDS_COMPARED] for text in self.texts]
        self.free = set(range(len(paragraphs)))

    def joined(self, span: range) -> list[str]:
        return [word for place in span for word in self.words[place]]

    def terms(self, place: int) -> list[tuple[str, ...]]:
        own = self.words[place]
        return list(dict.fromkeys([*pairwise(own), *zip(own)]))

    def free_by_text(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for place in sorted(self.free):
            places[self.texts[place]].append(place)
        return places

    def widened(self, span: range, whole: list[str]) -> range:
        """The span, with the free neighbours that are further pieces of `whole`."""
        kept = LCSseq.similarity(self.joined(span), whole)
        for forwards in (True, False):
            while len(span) < _MOST_PIECES:
                piece = span.stop if forwards else span.start - 1
                if piece not in self.free:
                    break
                wider = range(min(span.start, piece), max(span.stop, piece + 1))
                gain = LCSseq.similarity(self.joined(wider), whole) - kept
                enough = _SHARE_OF_A_PIECE_KEPT * len(self.words[piece])
                if gain < max(enough, _FEWEST_WORDS_OF_A_PIECE):
                    break
                span, kept = wider, kept + gain
        return span


class _Matching:
    def __init__(self, old: _Paragraphs, new: _Paragraphs) -> None:
        self._old, self._new = old, new
        self.matches: list[_Match] = []

    def match_equal(self, only_unique: bool) -> None:
        new_places = self._new.free_by_text()
        for text, places in self._old.free_by_text().items():
            others = new_places.get(text, [])
            if not only_unique or len(places) == len(others) == 1:
                for old, new in zip(places, others, strict=False):
                    self._accept(_Match(_only(old), _only(new), 1))

    def match_alike(self) -> None:
        scored = [
            (-Indel.normalized_similarity(self._old.words[old], self._new.words[new]), old, new)
            for old, new in self._candidates()
        ]
        for _, old, new in sorted(scored):
            self._try(old, new, _ALIKE)

    def match_neighbours(self, least: float) -> None:
        """Walk outwards from each match, and inwards from both ends, while paragraphs are alike."""
        walks = [(0, 0), (len(self._old.texts) - 1, len(self._new.texts) - 1)]
        for match in self.matches:
            walks += _walks_from(match)
        while walks:
            old, new = walks.pop()
            if self._try(old, new, least):
                walks += _walks_from(self.matches[-1])

    def _candidates(self) -> Iterator[tuple[int, int]]:
        holders = defaultdict(list)
        for new in sorted(self._new.free):
            for term in self._new.terms(new):
                holders[term].append(new)
        for old in self._old.free:
            votes: Counter[int] = Counter()
            for term in self._old.terms(old):
                if len(found := holders.get(term, ())) <= _MOST_HOLDERS_OF_A_RARE_TERM:
                    votes.update(found)
            yield from ((old, new) for new, _ in votes.most_common(_CANDIDATES))

    def _try(self, old: int, new: int, least: float) -> bool:
        if old not in self._old.free or new not in self._new.free:
            return False
        olds, news = _only(old), self._new.widened(_only(new), self._old.words[old])
        if len(news) == 1:
            olds = self._old.widened(olds, self._new.words[new])
        similarity = Indel.normalized_similarity(self._old.joined(olds), self._new.joined(news))
        if similarity >= least:
            self._accept(_Match(olds, news, similarity))
        return similarity >= least

    def _accept(self, match: _Match) -> None:
        self._old.free.difference_update(match.old)
        self._new.free.difference_update(match.new)
        self.matches.append(match)


def _only(place: int) -> range:
    return range(place, place + 1)


def _walks_from(match: _Match) -> list[tuple[int, int]]:
    return [(match.old.stop, match.new.stop), (match.old.start - 1, match.new.start - 1)]


def _steps(matches: Iterable[_Match], old: _Paragraphs, new: _Paragraphs) -> list[AlignmentStep]:
    ordered = sorted(matches, key=lambda match: match.old.start)
    in_order = _longest_increasing([match.new.start for match in ordered])
    placed = [((place, 0), AlignmentStep("added", (), (place,))) for place in new.free]
    for match in ordered:
        moved = match.new.start not in in_order
        kind = _kind(match, old, new)
        step = AlignmentStep(kind, tuple(match.old), tuple(match.new), match.similarity, moved)
        placed.append(((match.new.start, 0), step))
    # A removed paragraph is shown after the last one before it that stayed in place.
    anchors = [match for match in ordered if match.new.start in in_order]
    for place in old.free:
        earlier = bisect_left(anchors, place, key=lambda match: match.old.start)
        anchor = anchors[earlier - 1].new.start if earlier else -1
        placed.append(((anchor, place + 1), AlignmentStep("removed", (place,), ())))
    return [step for _, step in sorted(placed, key=lambda pair: pair[0])]


def _kind(match: _Match, old: _Paragraphs, new: _Paragraphs) -> _StepKind:
    if len(match.old) > 1:
        return "merged"
    if len(match.new) > 1:
        return "split"
    return "unchanged" if old.texts[match.old.start] == new.texts[match.new.start] else "changed"


def _longest_increasing(values: list[int]) -> set[int]:
    """The members of a longest increasing subsequence of distinct values."""
    ends: list[int] = []
    previous: dict[int, int | None] = {}
    for value in values:
        length = bisect_left(ends, value)
        previous[value] = ends[length - 1] if length else None
        ends[length : length + 1] = [value]
    members = set()
    member = ends[-1] if ends else None
    while member is not None:
        members.add(member)
        member = previous[member]
    return members
