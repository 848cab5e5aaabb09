"""What a sentence is worth to a section of a report: the models' chance, and what they cannot see.

They learned from people who had the whole paper before them. A report's reader has not, so a
sentence must also be legible, stand alone and add to what the report has said.
"""

from collections.abc import Collection, Sequence
from itertools import pairwise

from papertide.reports.legibility import has_numbers, legibility, refers_back
from papertide.reports.paper_structure import FRAME, conceded, listed_contributions, own_theorems
from papertide.reports.sections import (
    BACKGROUND,
    CONTRIBUTIONS,
    LIMITATIONS,
    METHOD,
    RESULTS,
    SUMMARY,
    ExtractedSection,
)
from papertide.reports.sentence_models import Judged

_WORDING_SHARE = 0.3
"""The say that wording alone has, beside the model that also sees a sentence's place."""
_CLEAR_WORDING = 0.35
_OPENING_CHANCE = 0.3
_BODY = ("body", "limitations")
_IN_HOME, _IN_BODY, _OFF_CENTRE = 0.45, 0.25, 0.4
_MOST_THEOREMS = 2
_STATED_RESULT = 1.25
_FIRST_NUMBERS = 0.8
"""A power that raises the merit of the first result to give numbers."""
_ENOUGH_NEW_WORDS = 4
_USUAL_OPENING = 0.2

# What is left of a chance.
_OUT_OF_THE_WAY, _SUMMARY_ELSEWHERE = 0.3, 0.07
_FOLLOWING, _REFERRING, _REFERRING_SUMMARY = 0.8, 0.25, 0.35


class Merits:
    """For the sentences of one paper."""

    def __init__(self, judged: Sequence[Judged]) -> None:
        self.legible = {one: ease for one in judged if (ease := legibility(one.sentence))}
        self.before = {one: before for before, one in pairwise(judged) if one.sentence.place}
        """The sentence before each in its paragraph."""
        sentences = [one.sentence for one in judged]
        self.declared = {
            CONTRIBUTIONS: listed_contributions(sentences),
            RESULTS: own_theorems(sentences)[:_MOST_THEOREMS],
            LIMITATIONS: conceded(sentences),
        }
        """What the authors themselves set apart as such."""
        summing_up = (one for one in judged if one.sentence.role == "abstract")
        self._gist = {word for one in summing_up for word in one.words}
        self._referring = {one for one in self.legible if refers_back(one.sentence.text)}
        self._measuring = {one for one in self.legible if has_numbers(one.sentence.text)}
        self._opening = next((o for o in self.legible if o.sentence.role == "introduction"), None)

    def of(self, one: Judged, section: ExtractedSection, shown: Collection[Judged] = ()) -> float:
        """From 0 to 1, in a report that has the sentences `shown`."""
        merit = self._chance(one, section) * (1 - one.jobs["aside"])
        if one in self._measuring:
            if section is RESULTS and self._measuring.isdisjoint(shown):
                merit **= _FIRST_NUMBERS
        elif section is not LIMITATIONS:
            # An abstract uses the same words for one point after another.
            others = [
                other for other in shown if other.sentence.paragraph != one.sentence.paragraph
            ]
            new = sum(not any(word in other.words for other in others) for word in one.words)
            merit *= min((new + 1) / (_ENOUGH_NEW_WORDS + 1), 1)
        return merit * self.legible[one] * self._independence(one, section, shown)

    def _chance(self, one: Judged, section: ExtractedSection) -> float:
        chance, role = one.suits[section.name], one.sentence.role
        wording = sum(share * one.jobs[job] for job, share in section.jobs.items())
        if section is LIMITATIONS:  # Trials have a place for them. Others admit them anywhere.
            chance = _between(chance, wording, _WORDING_SHARE)
        if one.sentence in self.declared.get(section, ()):
            return (1 + chance) / 2
        if section is LIMITATIONS:
            return chance * _OUT_OF_THE_WAY if role in ("related", "appendix") else chance
        if role not in FRAME:
            # Nobody labelled the body, so there the wording counts for most.
            share = _IN_HOME if role == section.home_role else _IN_BODY * (role in _BODY)
            shared = sum(weight**2 for word, weight in one.words.items() if word in self._gist)
            centrality = min(shared + _OFF_CENTRE, 1)
            chance = share * wording * centrality * (section in (METHOD, RESULTS))
        elif section is SUMMARY:
            return chance * wording * (1 if role == "abstract" else _SUMMARY_ELSEWHERE)
        elif role == "abstract":
            chance = _between(chance, wording, _WORDING_SHARE)
            if section is RESULTS:  # A report that drops one is worse than the abstract.
                chance = min(chance * _STATED_RESULT, 1)
        elif section is BACKGROUND and one is self._opening:
            chance = max(chance, _OPENING_CHANCE)
        # Most places were learned in one field. In any other, the wording has to agree.
        rival = max(one.jobs[job] for job in one.jobs if job not in section.jobs)
        return chance * min(wording / max(rival, _CLEAR_WORDING), 1)

    def _independence(
        self, one: Judged, section: ExtractedSection, shown: Collection[Judged]
    ) -> float:
        opens = min(one.opens / _USUAL_OPENING, 1)
        if section is SUMMARY:
            return opens * (_REFERRING_SUMMARY if one in self._referring else 1)
        if one.sentence.role == "abstract" or self.before.get(one) in shown:
            return 1
        return _REFERRING if one in self._referring else _FOLLOWING + (1 - _FOLLOWING) * opens


def _between(first: float, second: float, share: float) -> float:
    """A mean of two chances, taken on their log odds. `share` is that of the second."""
    yes = first ** (1 - share) * second**share
    no = (1 - first) ** (1 - share) * (1 - second) ** share
    return float(yes / (yes + no))
