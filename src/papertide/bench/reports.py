"""How often the sentences in a section of a report are ones that people labelled so."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from papertide.bench.measures import mean
from papertide.bench.sentence_sets import LabelledPaper
from papertide.core.progress import Progress
from papertide.core.records.paper import Paper
from papertide.core.records.report import CLAIM_SECTIONS
from papertide.core.sentences import sentences
from papertide.core.text import words
from papertide.nlp.embedding import Embeddings
from papertide.reports.build import ReportContext, write_report

_SHORTEST_MATCH = 25


class _Shown(NamedTuple):
    """A sentence in a report."""

    is_judged: bool
    is_marked: bool


def reports_report(
    papers: Sequence[LabelledPaper], embeddings: Embeddings, progress: Progress
) -> dict[str, Any]:
    """Standard reports, in the papers' own words, for a reader with no interests."""
    names = [name for name in CLAIM_SECTIONS if any(name in paper.marked for paper in papers)]
    shown: dict[str, list[list[_Shown]]] = {name: [] for name in names}
    for each in progress.track(papers, "Writing reports", len(papers)):
        paper = Paper(each.id, each.document.title)
        report = write_report(paper, each.document, ReportContext(), embeddings)
        for name in names:
            said = [one for claim in report.claims.get(name, ()) for one in sentences(claim.text)]
            verdicts = among(said, each.judged), among(said, each.marked.get(name, ()))
            shown[name].append(list(map(_Shown, *verdicts)))
    scores = {CLAIM_SECTIONS[name].heading: _scores(shown[name]) for name in names}
    if len(names) > 1:
        scores["All"] = _scores([section for name in names for section in shown[name]])
    return {"papers": len(papers), "sections": scores}


def among(texts: Iterable[str], others: Iterable[str]) -> list[bool]:
    """Whether each is one of the others. A part is enough, since sentences are split otherwise."""
    known = list(filter(None, map(_letters, others)))
    return [
        bool(letters) and any(letters in other or other in letters for other in known)
        for letters in map(_letters, texts)
    ]


def _letters(text: str) -> str:
    """Empty if there are too few to know a sentence by."""
    letters = "".join(words(text))
    return letters if len(letters) >= _SHORTEST_MATCH else ""


def _scores(sections: Sequence[Sequence[_Shown]]) -> dict[str, float | None]:
    shown = [sentence for section in sections for sentence in section]
    return {
        "precision": mean(sentence.is_marked for sentence in shown),
        "precision_of_judged": mean(one.is_marked for one in shown if one.is_judged),
        "sentences": mean(map(len, sections)),
        "filled": mean(map(bool, sections)),
        "has_a_true_one": mean(any(one.is_marked for one in section) for section in sections),
    }
