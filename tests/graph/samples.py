"""Small model-written papers and forums."""

import datetime as dt
import gzip
import json

from sources.forum_replies import edit, reply, submission

from papertide import Paper

TIDES = "Predicting coastal tides from sparse gauges"
MOON = Paper(
    "2001.00010",
    "The pull of the moon on shallow seas",
    authors=("Ann Lee",),
    date=dt.date(2020, 1, 3),
    source="arxiv",
)
OPENING = "Harbours need to know how high the water will stand tomorrow"


def source(opening=OPENING, title=TIDES, first_entry=""):
    return rf"""\documentclass{{article}}\title{{{title}}}\author{{Ada Quill \and Bo Reed}}
\begin{{document}}\maketitle\begin{{abstract}}We predict tides.\end{{abstract}}
\section{{Introduction}}
{opening}.

The moon does most of the work \cite{{moon}}, as Figure~\ref{{gauge}} and Section~\ref{{m}} show.
\begin{{figure}}\includegraphics{{gauge.png}}\caption{{A gauge.}}\label{{gauge}}\end{{figure}}
\section{{Method}}\label{{m}}
We fit the harmonics in Table~\ref{{fit}} to each port \cite{{wind,silt}}.
\begin{{table}}\caption{{Fit.}}\label{{fit}}\begin{{tabular}}{{ll}}a & 1\end{{tabular}}\end{{table}}
\begin{{thebibliography}}{{9}}{first_entry}
\bibitem{{moon}} Ann Lee. \newblock Lunar forces. \newblock arXiv:2001.00010, 2020.
\bibitem{{wind}} Cy Fenn. \newblock Wind surges in narrow northern estuaries. \newblock 2021.
\bibitem{{silt}} Di Marsh. \newblock Silt and its slow travels. \newblock doi:10.5555/silt.1, 2019.
\end{{thebibliography}}\end{{document}}"""


def save_source(path, **changes):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(source(**changes).encode()))
    return path


def forum(forum_id="F1", **content):
    """Sent on 1 October 2024, reviewed on the 5th, revised on the 10th, accepted on the 15th."""
    notes = (
        reply("R1", "Official_Review", "Reviewer_a", 5, summary="Too few ports.", rating=8),
        reply("A1", "Official_Comment", "Authors", 7, to="R1", comment="We added ports."),
        reply("D1", "Decision", "Program_Chairs", 15, decision="Accept (Poster)"),
    )
    fields = {
        "title": TIDES,
        "abstract": "We predict tides at ten ports.",
        "authors": ["Ada Quill", "Bo Reed"],
        "authorids": ["~Ada_Quill1", "bo@example.org"],
    }
    return submission(forum_id, *notes * (forum_id == "F1"), **fields | content)


EDITS = (
    edit("E1", 1, title=TIDES, abstract="We predict tides.", pdf="/pdf/00.pdf"),
    edit("E2", 10, abstract="We predict tides at ten ports.", pdf="/pdf/aa.pdf"),
)


def save_forums(path, *notes):
    path.write_text("\n".join(map(json.dumps, notes)))
    return path
