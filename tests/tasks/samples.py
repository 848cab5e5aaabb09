"""Small model-written graphs. In the generated ones, the labels follow rules that can be learnt."""

import datetime as dt
import json
import random

from papertide.graph import Paragraph, Review, Submission, Version

TOPICS = ("tide", "reef", "dune", "silt", "kelp", "gale", "floe", "foam")
FILLER = """harbour ferry gauge anchor beacon current estuary channel lagoon island marsh pier buoy
rope sail hull mast keel crew chart depth shore cliff cove inlet strait delta shoal"""


def day(number):
    return dt.datetime(2024, 10, number, tzinfo=dt.UTC)


def prose(seed, length=32):
    return " ".join(random.Random(str(seed)).choices(FILLER.split(), k=length)).capitalize() + "."


def latex(body, *, title="On tides", abstract="We predict tides.", entries=()):
    items = "\n".join(rf"\bibitem{{{key}}} {text}" for key, text in entries)
    return rf"""\documentclass{{article}}\title{{{title}}}\author{{Ada Quill \and Bo Reed}}
\begin{{document}}\maketitle\begin{{abstract}}{abstract}\end{{abstract}}
{body}
\begin{{thebibliography}}{{9}}{items}\end{{thebibliography}}\end{{document}}"""


def figure(label, caption):
    return rf"\begin{{figure}}\caption{{{caption}}}\label{{{label}}}\end{{figure}}"


def table(label, caption, cells="a & 1"):
    rows = rf"\begin{{tabular}}{{ll}}{cells}\end{{tabular}}"
    return rf"\begin{{table}}\caption{{{caption}}}\label{{{label}}}{rows}\end{{table}}"


def article(number):
    """A paragraph is about the topic of what it cites and shows."""
    a, b, c, d = topics = random.Random(number).sample(TOPICS, 4)

    def paragraph(topic, mention=""):
        return rf"{prose((number, topic))} The {topic} \cite{{{topic}}} matters {mention}."

    body = [
        r"\section{Introduction}",
        paragraph(a, r"in Figure~\ref{f1}"),
        paragraph(b, r"in Figure~\ref{f2}"),
        figure("f1", f"A {a} seen."),
        figure("f2", f"A {b} seen."),
        r"\section{Experiments}",
        paragraph(c, r"in Table~\ref{t1}"),
        paragraph(d, r"in Table~\ref{t2}"),
        table("t1", f"The {c} scores.", r"ours & 91 \\ theirs & 17"),
        table("t2", f"The {d} sizes."),
    ]
    entries = [(t, rf"Ann Lee. \newblock What a {t} is made of. \newblock 2020.") for t in topics]
    title, abstract = f"Sea study {number}", prose((number, "abstract"))
    return latex("\n\n".join(body), title=title, abstract=abstract, entries=entries)


def submitted(number):
    """Accepted if it speaks of proofs."""
    accepted = number % 2 == 0
    claim = "a rigorous proof of the main theorem" if accepted else "only some vague, hasty guesses"
    return {
        "id": f"S{number}",
        "venue": "ICLR",
        "year": 2019 + number % 3,
        "title": f"Submission {number}",
        "abstract": f"We give {claim}. {prose(number, 8)}",
        "text_version": "as_submitted",
        "accepted": accepted,
        "paragraphs": [{"section": "Method", "text": prose((number, at))} for at in range(4)],
        "reviews": [{"id": f"R{number}", "text": f"Say more. {prose((number, 'review'))}"}],
        "responses": [{"replyto": f"R{number}", "text": f"Done. {prose((number, 'reply'))}"}],
    }


def revised(number):
    """The paragraph that changes is the one whose topic the review names."""
    topics = random.Random(number).sample(TOPICS, len(TOPICS))
    before = [f"The {topic} is here. {prose((number, topic), 12)}" for topic in topics]
    changed = number % len(topics)
    after = [*before]
    after[changed] += " We have now measured it again, twice."
    return {
        "id": f"V{number}",
        "venue": "Journal",
        "title": f"Revised {number}",
        "before": before,
        "after": after,
        "alignment": [{"before": str(at), "after": str(at)} for at in range(len(topics))],
        "reviews": [f"Explain that {topics[changed]} better."],
    }


def save_lines(path, *records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def submission(id="S", **fields):
    given = {"title": "Final title", "abstract": "Final abstract.", "outcome": "accepted"}
    return Submission(id, "ICLR 2025", **given | {"time": day(1)} | fields)


def version(id, *texts, on=1, of="S", heading="Method", **fields):
    given = {"title": "First title", "abstract": "First abstract."} | fields
    return [
        Version(id, submission_id=of, time=day(on), **given),
        *(Paragraph(f"{id}/p{at}", id, at, text, heading=heading) for at, text in enumerate(texts)),
    ]


def note(id, text, kind="review", on=5, **fields):
    return Review(id, "S", kind, text=text, time=day(on), modified=day(on), **fields)
