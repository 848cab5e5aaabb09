"""List the source files that one paper runs through, from an arXiv feed to its report.

    python scripts/measure/code_path.py

A new reader runs `init`, then `digest`, `feedback 1` and `read 1`, against a local server with a
model-written feed and LaTeX source. A file counts if one of its functions is called, in any thread
or process, other than while a module is being imported. The parser and the migrations are left
out. Only the command line is used, so PYTHONPATH may name the source of any commit.
"""

import argparse
import datetime as dt
import gzip
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import groupby, product
from pathlib import Path, PurePosixPath
from urllib.parse import parse_qsl, urlsplit

METHODS = ("Recurrent networks", "Gaussian processes", "Graph networks", "Transformers")
SUBJECTS = ("coastal tides", "storm surges", "river floods", "bird song", "chess openings")
TITLES = [f"{method} for predicting {subject}" for subject, method in product(SUBJECTS, METHODS)]
SOURCE = rb"""\documentclass{article}\title{Predicting coastal tides}\author{Ada Quill}
\begin{document}\maketitle
\begin{abstract}We propose TideNet, a model that predicts tides from few gauges.\end{abstract}
\section{Introduction}
Tides govern when large ships can enter shallow harbours \cite{moon}. However, most small ports
have no gauge, and forecasts for them remain poor.
\section{Method}
We train a small network on the residuals that the harmonic fit leaves (Figure~\ref{plan}).
\begin{figure}\caption{Overview of TideNet.}\label{plan}\end{figure}
\section{Experiments}
We find that TideNet lowers the mean error from 14.2 cm to 9.1 cm (Table~\ref{errors}).
\begin{table}\caption{Errors.}\label{errors}
\begin{tabular}{ll}Coast & Error\\North & 9.4\end{tabular}\end{table}
\section{Conclusion}
One limitation of our model is that it cannot foresee surges driven by distant storms.
\begin{thebibliography}{9}
\bibitem{moon} Ann Lee. \newblock Lunar forces. \newblock arXiv:2001.00010, 2020.
\end{thebibliography}\end{document}"""
SERVICES = (
    "ARXIV_FEED ARXIV_OAI ARXIV_API ARXIV_FILES BIORXIV OPENREVIEW OPENREVIEW_V1 SEMANTIC_SCHOLAR"
    " ATTENTION"
)

# Saved as `sitecustomize`, which every Python process runs first, the parser's included.
# It writes as it goes, since that process is killed.
TRACER = """
import os, sys, threading

seen = set()
PACKAGE = os.sep + "papertide" + os.sep

def is_importing(frame):
    while frame and frame.f_code.co_name != "_find_and_load":
        frame = frame.f_back
    return frame is not None

def note(frame, event, argument):
    path = frame.f_code.co_filename
    if PACKAGE in path and path not in seen and frame.f_code.co_name != "<module>":
        if not is_importing(frame):
            seen.add(path)
            with open(os.environ["CALLED_FILES"], "a", encoding="utf-8") as log:
                print(path.rpartition(PACKAGE)[2].replace(os.sep, "/"), file=log)

sys.settrace(note)
threading.settrace(note)
"""


def feed() -> bytes:
    today = dt.date.today()
    entries = "".join(
        f"""<entry><id>oai:arXiv.org:{today:%y%m}.{number:05}v1</id><title>{title}</title>
        <summary>{title} are studied here. We lower the error by a third.</summary>
        <category term="cs.LG"/><arxiv:announce_type>new</arxiv:announce_type>
        <dc:creator>Ada Quill</dc:creator></entry>"""
        for number, title in enumerate(TITLES, 1)
    )
    return f"""<feed xmlns="http://www.w3.org/2005/Atom" xmlns:dc="http://purl.org/dc/elements/1.1/"
    xmlns:arxiv="http://arxiv.org/schemas/atom"><updated>{today}T05:00:00+00:00</updated>
    {entries}</feed>""".encode()


def record(paper_id: str) -> bytes:
    """What OAI-PMH says of one paper."""
    today = dt.date.today()
    return f"""<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">
    <responseDate>{today}T12:00:00Z</responseDate><GetRecord><record>
    <header><datestamp>{today}</datestamp></header><metadata>
    <arXivRaw xmlns="http://arxiv.org/OAI/arXivRaw/"><id>{paper_id}</id>
    <version><date>{today:%d %b %Y} 00:00:00 GMT</date></version>
    <title>{TITLES[int(paper_id[-5:]) - 1]}</title><authors>Ada Quill</authors>
    <categories>cs.LG</categories></arXivRaw></metadata></record></GetRecord></OAI-PMH>""".encode()


class Arxiv(BaseHTTPRequestHandler):
    """Serves the feed, each paper's record, and one source for every paper."""

    def do_GET(self) -> None:
        address, body = urlsplit(self.path), b""
        if address.path.startswith("/atom/"):
            body = feed()
        elif address.path.startswith("/src/"):
            body = gzip.compress(SOURCE)
        elif identifier := dict(parse_qsl(address.query)).get("identifier"):
            body = record(identifier.rpartition(":")[2])
        self.send_response_only(200 if body else 404)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


@contextmanager
def local_services() -> Iterator[dict[str, str]]:
    """The environment that sends every source to a server on this machine."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Arxiv) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        urls = {f"PAPERTIDE_SOURCES_{service}_URL": url for service in SERVICES.split()}
        try:
            yield urls | {"PAPERTIDE_SOURCES_ARXIV_PAUSE": "0"}
        finally:
            server.shutdown()


def run_traced(scratch: Path, services: dict[str, str], *arguments: str) -> tuple[str, set[str]]:
    """A command's output, and the files that count among those it called."""
    log = scratch / f"{arguments[0]}.txt"
    environment = {key: text for key, text in os.environ.items() if "PAPERTIDE_" not in key}
    environment |= services | {
        "PAPERTIDE_HOME": str(scratch / "home"),
        "PYTHONPATH": os.pathsep.join(filter(None, [str(scratch), os.environ.get("PYTHONPATH")])),
        "CALLED_FILES": str(log),
    }
    command = [sys.executable, "-m", "papertide", *arguments]
    ended = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True, check=True)
    paths = log.read_text(encoding="utf-8").split()
    left_out = ("parsing/", "store/migrations/")
    return ended.stdout, {path for path in paths if not path.startswith(left_out)}


def print_by_package(paths: set[str]) -> None:
    parts = sorted(PurePosixPath(path if "/" in path else f"(top)/{path}").parts for path in paths)
    for package, group in groupby(parts, key=lambda path: path[0]):
        names = ["/".join(path[1:]) for path in group]
        print(f"{package} ({len(names)}): {' '.join(names)}")


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    with tempfile.TemporaryDirectory() as folder, local_services() as services:
        scratch = Path(folder)
        (scratch / "sitecustomize.py").write_text(TRACER, encoding="utf-8")
        about = "predicting coastal tides and storm surges"
        _, at_start = run_traced(scratch, services, "init", "--about", about, "--category", "cs.LG")
        called: set[str] = set()
        for command in ("digest", "feedback 1", "read 1"):
            output, paths = run_traced(scratch, services, *command.split())
            called |= paths
        if "14.2 cm" not in output:
            sys.exit(f"The report was not made from the paper's source:\n{output}")
    print_by_package(called)
    print(f"{len(called)} files for digest, feedback and read; {len(called | at_start)} with init")


if __name__ == "__main__":
    main()
