"""A small generated world of papers on a few far-apart subjects, and ways to act in it."""

import datetime as dt
import json
import random
import subprocess
import sys
from functools import cache

from papertide.core.config import DigestSettings
from papertide.core.records.events import Feedback, Reading
from papertide.core.records.paper import Paper
from papertide.nlp.embedding import Embeddings
from papertide.recommend.learning.update import adapt
from papertide.recommend.profile.coldstart import StartSource, cold_start
from papertide.recommend.ranking.features import CandidateFeatures
from papertide.recommend.ranking.rank import rank

SUBJECTS = {
    "codes": ("quant-ph", "surface code", "decoder syndrome stabilizer threshold qubit lattice"),
    "bursts": (
        "astro-ph.HE",
        "fast radio burst",
        "magnetar dispersion telescope pulse host plasma",
    ),
    "proteins": ("q-bio.BM", "protein folding", "enzyme residue peptide binding mutation ligand"),
    "vision": ("cs.CV", "image segmentation", "pixel mask camera depth texture video"),
    "markets": ("econ.TH", "auction design", "bidder revenue welfare price equilibrium seller"),
    "glaciers": ("physics.geo-ph", "glacier melt", "ice meltwater crevasse snow bedrock moraine"),
}
PER_SUBJECT = 6
WORDS_ALONE = Embeddings()


def date(day):
    """The weekdays from Monday 2 March 2026, counted from 0."""
    return dt.date(2026, 3, 2) + dt.timedelta(days=day // 5 * 7 + day % 5)


@cache
def papers_of(day):
    chance = random.Random(day)

    def coined(count):
        return [
            "".join(chance.choice("bdgklmnprt") + chance.choice("aeiou") for _ in range(4))
            for _ in range(count)
        ]

    found = []
    for category, phrase, vocabulary in SUBJECTS.values():
        for _ in range(PER_SUBJECT):
            own = chance.sample(vocabulary.split(), 4)
            found.append(
                Paper(
                    id=f"2603.{day:02}{len(found):03}",
                    title=f"The {' '.join(coined(2))} {own[0]} of a {phrase}",
                    abstract=f"A {phrase} and its {', '.join(own + coined(10))}.",
                    authors=tuple(f"Author {name.title()}" for name in coined(2)),
                    categories=(category,),
                    date=date(day),
                    source="arxiv",
                )
            )
    return found


def subject_of(paper):
    return next(name for name, (code, *_) in SUBJECTS.items() if code in paper.categories)


def on(subject, day):
    return [paper for paper in papers_of(day) if subject_of(paper) == subject]


def subjects_in(entries):
    return [subject_of(entry.paper) for entry in entries]


def write_days(folder, days):
    folder.mkdir(parents=True, exist_ok=True)
    for day in days:
        write_listing(folder / f"{date(day)}.jsonl", papers_of(day))
    return folder


def write_listing(path, papers):
    fields = ("id", "title", "abstract", "authors", "categories", "date")
    rows = ({name: getattr(paper, name) for name in fields} for paper in papers)
    path.write_text("".join(json.dumps(row, default=str) + "\n" for row in rows))
    return path


class Life:
    """A reader played through the pure functions, with no store."""

    def __init__(self, about, embeddings=WORDS_ALONE, size=8):
        self.embeddings, self.settings = embeddings, DigestSettings(size=size, explore=0)
        self.profile = cold_start([StartSource("your description", about)], embeddings)
        self.papers, self.day, self.history = {}, 0, []

    def ranking(self, papers=None):
        pool = CandidateFeatures(
            papers or papers_of(self.day), papers_of(self.day - 1) if self.day else ()
        )
        return rank(self.profile, self.papers, pool, self.embeddings, self.settings)

    def live(self, *likes, brings=None, days=1):
        """Each day: select the first three shown papers of each liked subject."""
        for _ in range(days):
            shown = [entry.paper for entry in self.ranking().entries()]
            chosen = [p for like in likes for p in [p for p in shown if subject_of(p) == like][:3]]
            answer = Feedback(
                selected=tuple(p.id for p in chosen),
                skipped=tuple(p.id for p in shown if p not in chosen),
            )
            missed = [p for p in on(brings, self.day) if p not in shown][:1]
            self.tell(answer, *(Reading(paper=p.id) for p in missed))

    def tell(self, *events):
        self.papers |= {paper.id: paper for paper in papers_of(self.day)}
        self.profile = adapt(self.profile, date(self.day), events, self.papers, self.embeddings)
        self.history.append(self.profile)
        self.day += 1


def papertide(*arguments, **options):
    """The real command, in a process of its own."""
    command = [sys.executable, "-m", "papertide", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)
