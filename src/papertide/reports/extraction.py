"""The extracted sections of a report: the paper's own sentences, no two of which say one thing.

`merit` ranks all sentences for each section, and the sections choose in turns. Only the best are
embedded, to find repeats and what bears on the reader's interest.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

from papertide.core.records.document import Document
from papertide.core.records.profile import ReportPreferences
from papertide.core.records.report import Claim, Evidence
from papertide.nlp.embedding import Embeddings, Vectors, similarity
from papertide.nlp.findings import best_sentence
from papertide.reports import sections
from papertide.reports.legibility import as_opening, leans, refers_back
from papertide.reports.merit import Merits
from papertide.reports.paper_structure import evidence, sentences_of
from papertide.reports.sections import CONTRIBUTIONS, EXTRACTED, RESULTS, SUMMARY, ExtractedSection
from papertide.reports.sentence_features import cosine, stems
from papertide.reports.sentence_models import Judged, judge

_SHORTLIST = 10
_INTEREST_WEIGHT = 0.25
"""The reader's share in ranking, as in PaperFlow."""
_LEAST_HEADLINE = 0.3
_LONGEST_PAIR = 480

_SAME, _SAME_AS_THEOREM = 0.91, 1.25
_OTHER_JOB, _SAME_PARAGRAPH = 0.35, 0.35
_RELATED_WORDS, _SAME_WORDS = 0.25, 0.6

Ranked = dict[ExtractedSection, list[Judged]]
"""For each section, the sentences that suit it most, best first."""
Wanted = Mapping[ExtractedSection, int]
"""The sections to write, and the most sentences for each."""
Claims = dict[str, tuple[Claim, ...]]


class Extractor:
    """Finds what to quote from one paper."""

    def __init__(self, document: Document, embeddings: Embeddings) -> None:
        self.document = document
        self.embeddings = embeddings
        self.sentences = sentences_of(document)
        self.merits = Merits(judge(document.title, self.sentences))
        self.candidates = list(self.merits.legible)

    def rank(self, wanted: Wanted, interest: str) -> Ranked:
        """`interest` says what the reader is after."""
        ranked = {}
        for section in wanted:
            merits = {one: self.merits.of(one, section) for one in self.candidates}
            best = [one for one in _best(merits) if merits[one] >= section.least_merits[0]]
            if interest and section is not SUMMARY:
                gains = _INTEREST_WEIGHT * self.likeness(best, interest)
                best = _best({o: merits[o] * (1 + g) for o, g in zip(best, gains, strict=True)})
            ranked[section] = best
        if RESULTS in ranked and (headline := self._headline(ranked.get(SUMMARY, [])[:1])):
            ranked[RESULTS] = list(dict.fromkeys([headline, *ranked[RESULTS]]))
        return ranked

    def extract(self, ranked: Ranked, wanted: Wanted, preferences: ReportPreferences) -> Claims:
        # For each chosen sentence, its section and the sentence at which its quote starts.
        chosen: dict[Judged, tuple[ExtractedSection, Judged]] = {}
        shown: list[Judged] = []
        for section in self._turns(wanted):
            is_first = all(section is not other for other, _ in chosen.values())
            least = section.least_merit(is_first, preferences)
            worthy = (o for o in ranked[section] if self.merits.of(o, section, shown) >= least)
            if best := next(self.unsaid(worthy, shown), None):
                start = self._start(best, section, shown)
                chosen[best] = section, start
                shown += dict.fromkeys([start, best])

        claims: Claims = {}
        for one in sorted(chosen, key=self.candidates.index):
            section, start = chosen[one]
            quotes = [evidence(self.document, start.sentence, one.sentence)]
            if preferences.evidence == "more" and (support := self._support(one, shown)):
                shown.append(support)
                quotes.append(self.evidence(support))
            text = as_opening(quotes[0].quote) if section is SUMMARY else quotes[0].quote
            claim = Claim(text=text, evidence=tuple(quotes))
            claims[section.name] = (*claims.get(section.name, ()), claim)
        return claims

    def evidence_on(self, topic: str, quoted: Sequence[Evidence]) -> tuple[Evidence, ...]:
        """The sentence that says most about the topic, if one that is not said yet names it."""
        words = dict.fromkeys(stems(topic), 1.0)
        merits = {
            one: shared * math.sqrt(max(self.merits.of(one, section) for section in EXTRACTED))
            for one in self.candidates
            if (shared := cosine(words, one.words)) and not leans(one.sentence.text)
        }
        best = list(self.unsaid(_best(merits), self.quoted_in(quoted)))[: _SHORTLIST // 2]
        return (self.evidence(best[self.likeness(best, topic).argmax()]),) if best else ()

    def unsaid(self, some: Iterable[Judged], said: Sequence[Judged]) -> Iterator[Judged]:
        """Papers say the same in their abstract, their introduction and their conclusion."""
        for one in some:
            meaning = similarity(self.embeddings, _texts([one]), _texts(said))[0]
            pairs = zip(said, meaning, strict=True)
            # A theorem states exactly what the prose only sketches.
            most = _SAME_AS_THEOREM if one.sentence in self.merits.declared[RESULTS] else _SAME
            if one not in said and all(_sameness(one, *pair) < most for pair in pairs):
                yield one

    def quoted_in(self, quotes: Iterable[Evidence]) -> list[Judged]:
        text = " ".join(quote.quote for quote in quotes)
        return [one for one in self.candidates if one.sentence.text in text]

    def likeness(self, some: Sequence[Judged], text: str) -> Vectors:
        return similarity(self.embeddings, _texts(some), [text])[:, 0]

    def evidence(self, one: Judged) -> Evidence:
        return evidence(self.document, one.sentence)

    def _turns(self, wanted: Wanted) -> list[ExtractedSection]:
        """In rounds, so that one section cannot take the only sentence that another has.

        Contributions that the authors do not list are what the other sections leave.
        """
        turns = [(turn, one) for one in sections.BY_TURN for turn in range(wanted.get(one, 0))]
        last = None if self.merits.declared[CONTRIBUTIONS] else CONTRIBUTIONS
        return [one for _, one in sorted(turns, key=lambda turn: (turn[1] is last, turn[0]))]

    def _headline(self, summary: Sequence[Judged]) -> Judged | None:
        """The abstract's main result: the line that a digest shows, or else its likeliest one."""
        abstract = [one for one in self.candidates if one.sentence.role == "abstract"]
        merits = {one: self.merits.of(one, RESULTS) for one in abstract if one not in summary}
        results = [one for one in _best(merits) if merits[one] >= _LEAST_HEADLINE]
        if not results:
            return None
        finding = abstract[best_sentence(self.document.title, _texts(abstract))]
        return finding if finding in results else results[0]

    def _start(self, one: Judged, section: ExtractedSection, shown: Sequence[Judged]) -> Judged:
        """A sentence that leans on the one before brings it along, if the two are not too long."""
        before = self.merits.before.get(one)
        needs_more = (refers_back if section is SUMMARY else leans)(one.sentence.text)
        if not (before and needs_more) or before in shown:
            return one
        is_short = one.sentence.end - before.sentence.start <= _LONGEST_PAIR
        return before if is_short or section is SUMMARY else one

    def _support(self, claim: Judged, shown: Sequence[Judged]) -> Judged | None:
        """Where another paragraph of the body goes into the same matter."""
        shared = {
            other: cosine(claim.words, other.words) * ease
            for other, ease in self.merits.legible.items()
            if other.sentence.paragraph not in (None, claim.sentence.paragraph)
        }
        related = (one for one in _best(shared) if _RELATED_WORDS < shared[one] < _SAME_WORDS)
        return next((one for one in related if one not in shown), None)


def _best(merits: Mapping[Judged, float]) -> list[Judged]:
    return sorted(merits, key=merits.__getitem__, reverse=True)[:_SHORTLIST]


def _sameness(one: Judged, other: Judged, meaning: float) -> float:
    """Up to 1 for their likeness in meaning, and up to 1 for how much of one is in the other.

    A problem and its solution share their subject, so it counts that they do different jobs. And
    authors seldom repeat themselves within a paragraph.
    """
    shared = one.words.keys() & other.words.keys()
    old, kept = (math.fsum(each.words[word] ** 2 for word in shared) for each in (one, other))
    contained = max(old, (old + kept) / 2)
    same_job = sum(min(one.jobs[job], other.jobs[job]) for job in one.jobs)
    is_near = one.sentence.paragraph == other.sentence.paragraph
    return meaning + contained - _OTHER_JOB * (1 - same_job) - _SAME_PARAGRAPH * is_near


def _texts(some: Iterable[Judged]) -> list[str]:
    return [one.sentence.text for one in some]
