"""A few model-written papers, and a short way to give one a full text."""

import datetime as dt

from papertide import Paper, Progress
from papertide.core.records.document import Document, Paragraph, Reference, Section


def _paper(number, title, abstract, authors, category):
    names, day = tuple(authors.split(", ")), dt.date(2026, 3, number)
    return Paper(f"2603.{number:05}", title, abstract, names, (category,), date=day, source="arxiv")


TIDES = _paper(
    2,
    "Predicting coastal tides from sparse gauges",
    "We forecast the water level in harbours from a few tide gauges, by harmonic analysis.",
    "Ada Quill, Bo Reed",
    "physics.ao-ph",
)
SURGES = _paper(
    3,
    "Storm surges and coastal tides in estuaries",
    "Tide gauges in harbours show how wind raises the water level during a storm.",
    "A. Quill, José Núñez",
    "physics.geo-ph",
)
MOONS = _paper(
    4,
    "Heating the ocean of an icy moon",
    "Beneath the ice, tides driven by the planet keep salty water from freezing.",
    "Cy Fenn",
    "astro-ph.EP",
)
DOCTORS = _paper(
    5,
    "GPT-4 as a physician",
    "A language model diagnoses illnesses from the notes that hospitals keep on patients.",
    "Di Marsh, Alan Quill",
    "cs.CL",
)
BRIDGES = _paper(
    6,
    "Schrödinger bridges on graphs",
    "We prove that the transport plan converges at the rate $O(1/n)$ at each level.",
    "Bo Reed",
    "math.PR",
)
PAPERS = (TIDES, SURGES, MOONS, DOCTORS, BRIDGES)

BARNACLES = (
    "Barnacles grow on the floats of older instruments and bias their readings, so each summer "
    "we scrape them off and compare the record with that of a pressure sensor nearby."
)


def text(*paragraphs, cites=(), affiliations=()):
    """Its paragraphs are under "Calibration". It cites papers, or works known by a title alone."""
    references = (
        Reference(f"r{n}", work) if isinstance(work, str) else Reference(f"r{n}", arxiv_id=work.id)
        for n, work in enumerate(cites)
    )
    return Document(
        "latex",
        affiliations=tuple(affiliations),
        sections=(Section("Calibration"),),
        paragraphs=tuple(Paragraph(each, 0) for each in paragraphs or ["Nothing new."]),
        references=tuple(references),
    )


def books(subject, count):
    return [f"A treatise on {subject}, volume {number}" for number in range(count)]


def ids(results):
    return [each.paper.id for each in results]


class Notices(Progress):
    def __init__(self):
        self.said = []

    def notice(self, message):
        self.said.append(message)
