"""The labelled sentences and papers that `report_models.py` fits its two models to."""

import gzip
import json
import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from papertide.bench.question_sets import read_questions
from papertide.bench.reports import among
from papertide.bench.sentence_sets import read_labelled
from papertide.core.records.document import Document
from papertide.core.text import words
from papertide.reports.paper_structure import (
    FRAME,
    PaperSentence,
    listed_contributions,
    sentences_of,
)
from papertide.reports.sentence_features import JOBS, word_vectors, wording

LABELS = Path(__file__).with_name("report_labels")
WRITTEN_WEIGHT = 9.0
CSABSTRUCT_JOBS = {
    "background": "background gap", "objective": "aim", "method": "method aim",
    "result": "result", "other": "aside",
}  # fmt: skip
ACLSUM_JOBS = {"research_background": "gap", "core_method": "aim method", "key_results": "result"}
HEADING_JOBS = {
    "BACKGROUND|CONTEXT|INTRODUCTION|IMPORTANCE|RATIONALE": "background gap aim",
    "OBJECTIVE|PURPOSE|AIM": "aim background gap",
    ".* AND (RESULTS|FINDINGS|MAIN)": "method result",
    "METHOD|DESIGN|SETTING|PARTICIPANTS|PATIENTS|INTERVENTION|MATERIALS": "method",
    "RESULT|FINDINGS|CONCLUSION|INTERPRETATION": "result",
}
ROLE_JOBS = {
    "related": "background gap",
    "method": "method aside background",
    "setup": "method aside",
    "results": "result method aside",
}
"""What a sentence may be doing, if all that is known is its section."""
RUN_IN_HEADING = re.compile(r"([A-Z][A-Z ,/&]{3,}) (?=[A-Z0-9][a-z0-9 ])")
QASPER_MARKS = {r"BIBREF\d+": "[1]", r"[A-Z]+REF\d+": "1", r"(INLINE|DISPLAY)FORM\d+": "$x$"}
EMPTY_WORDS = re.compile(
    r"(?i)^(?!.*(?:\bthat\b|\d)).*(?:\b(?:is|are) (?:\w+ )?(?:discussed|presented|given|provided"
    r"|illustrated|outlined|reported)\b|\bdiscuss|implications|insights?\b|\bsheds? (?:\w+ )?light"
    r"|future (?:work|research|direction)|(?:highlight|underscore)s? the|\bpaves? the)|\bwe hope"
)


class Worded(NamedTuple):
    text: str
    jobs: str
    """It has one of these."""
    weight: float = 1.0

    def has(self, job: str) -> bool:
        """The sets call "Implications are discussed" a result, but it tells a reader nothing."""
        is_empty = "result" in self.jobs and EMPTY_WORDS.search(self.text)
        return job in (["aside"] if is_empty else self.jobs.split())


@dataclass
class Example:
    """A paper with labels for some sections of a report."""

    title: str
    sentences: Sequence[PaperSentence]
    labels: dict[str, dict[int, bool]] = field(default_factory=dict)
    """By section and by the sentence's position. A sentence without a label is not learned from."""
    worded: list[Worded] = field(default_factory=list)
    """What it teaches about jobs."""

    def __post_init__(self) -> None:
        self.wordings = [wording(sentence.text) for sentence in self.sentences]
        texts = [self.title, *(sentence.prose for sentence in self.sentences)]
        self.title_words, *self.words = word_vectors(texts)


def loose_sentences(data: Path) -> Iterator[Worded]:
    job = ""
    for line in (LABELS / "sentences.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            job = line.strip("[]")
        elif line and job:
            yield Worded(line, job, WRITTEN_WEIGHT)
    for row in rows(data / "scifact/corpus.jsonl.gz"):
        jobs = ""
        for text in row["sentences"]:
            if heading := RUN_IN_HEADING.match(text):
                found = (jobs for name, jobs in HEADING_JOBS.items() if re.match(name, heading[1]))
                jobs, text = next(found, ""), text[heading.end() :]
            if jobs:
                yield Worded(text, jobs, 0.4)


def aclsum(data: Path) -> Iterator[Example]:
    """People labelled the abstract, the introduction and the conclusion."""
    for paper in read_labelled(data / "aclsum/train.jsonl.gz"):
        example = Example(paper.document.title, sentences_of(paper.document))
        texts = [sentence.text for sentence in example.sentences]
        frame = [at for at, sentence in enumerate(example.sentences) if sentence.role in FRAME]
        marked = {name: among(texts, paper.marked.get(name, ())) for name in ACLSUM_JOBS}
        for at, text in enumerate(texts):
            if jobs := [job for name, job in ACLSUM_JOBS.items() if marked[name][at]]:
                example.worded.append(Worded(text, " ".join(jobs)))

        listed = listed_contributions(example.sentences)
        marked["main_contributions"] = [
            marked["core_method"][at] or marked["key_results"][at] or sentence in listed
            for at, sentence in enumerate(example.sentences)
        ]
        own = (at for at in reversed(frame) if marked["core_method"][at])
        firsts = {example.sentences[at].role: at for at in own}.values()
        marked["one_sentence_summary"] = [at in firsts for at in range(len(texts))]
        example.labels = {name: {at: flags[at] for at in frame} for name, flags in marked.items()}
        yield example


def csabstruct(data: Path) -> Iterator[Example]:
    """The first sentence that states an objective is the summary."""
    for row in rows(data / "csabstruct/train.jsonl.gz"):
        texts, labels = row["sentences"], row["labels"]
        sentences = [PaperSentence(text, None, 0, at, "abstract") for at, text in enumerate(texts)]
        example = Example("", sentences)
        jobs = map(CSABSTRUCT_JOBS.__getitem__, labels)
        example.worded = list(map(Worded, texts, jobs, row["confidence"]))
        if "objective" in labels:
            first = labels.index("objective")
            example.labels["one_sentence_summary"] = {at: at == first for at in range(len(texts))}
        yield example


def scitldr(data: Path) -> Iterator[Example]:
    """The sentence of an abstract that is most like its one-line summary."""
    for row in rows(data / "scitldr/train.jsonl.gz"):
        example = Example(
            row["title"], sentences_of(Document("pdf", "", " ".join(row["sentences"])))
        )
        texts = [sentence.text for sentence in example.sentences]
        is_best = among(texts, [row["sentences"][row["oracle"]]])
        example.labels["one_sentence_summary"] = dict(enumerate(is_best))
        yield example


def full_texts(data: Path) -> Iterator[Example]:
    """Those whose limitations are labelled."""
    lines = (LABELS / "limitations.tsv").read_text(encoding="utf-8").splitlines()
    labels = {paper: keys for paper, *keys in map(str.split, lines)}
    others = " ".join(job for job in JOBS if job != "limitation")
    for name in ("evidence-inference/dev.jsonl.gz", "qasper/train.jsonl.gz"):
        for paper in read_questions(data / name):
            if paper.paper.id not in labels:
                continue
            written = sentences_of(paper.document)
            example = Example(paper.document.title, [as_parsed(one) for one in written])
            found = [checksum(sentence.text) in labels[paper.paper.id] for sentence in written]
            example.labels["limitations"] = dict(enumerate(found))
            for at, sentence in enumerate(example.sentences):
                if found[at]:
                    example.worded.append(Worded(sentence.text, "limitation", 3.0))
                elif sentence.role == "conclusion":
                    example.worded.append(Worded(sentence.text, others, 0.5))
                elif sentence.role in ROLE_JOBS and at % 4 == 0:
                    example.worded.append(Worded(sentence.text, ROLE_JOBS[sentence.role], 0.5))
            yield example


def as_parsed(sentence: PaperSentence) -> PaperSentence:
    text = sentence.text
    for mark, printed in QASPER_MARKS.items():
        text = re.sub(mark, printed, text)
    return replace(sentence, text=text)


def checksum(text: str) -> str:
    return f"{zlib.crc32(' '.join(words(text)[:12]).encode()):08x}"


def rows(path: Path) -> Iterator[dict[str, Any]]:
    with gzip.open(path) as lines:
        yield from map(json.loads, lines)
