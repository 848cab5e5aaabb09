"""Damaged input for our own parsers: LaTeX, bibliographies and replies to a digest.

    python scripts/measure/fuzz.py SOURCES [--seconds 90] [--seed 0] [--only latex] [--keep DIR]

Stretches of real arXiv sources, and a few replies, are cut, spliced and repeated at random. A case
fails if it raises anything but a refusal, gives a result that contradicts itself, or is slow.
"""

import argparse
import random
import re
import signal
import sys
import time
import traceback
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path

from papertide.core.errors import InputError
from papertide.core.records.document import Document
from papertide.core.records.events import Feedback
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Profile
from papertide.frontends.cli.common import print_table
from papertide.nlp.embedding import Embeddings
from papertide.parsing.bundle import Bundle, decompress, is_archive, unpack
from papertide.parsing.latex.assembly import read_latex
from papertide.parsing.limits import LIMITS, UnreadableError
from papertide.recommend.commands.parse import read_reply
from papertide.recommend.commands.wishes import Scene
from papertide.recommend.profile.coldstart import StartSource, cold_start
from papertide.recommend.profile.edits import apply_edit
from papertide.sources.libraries import bibtex

SLOW_SECONDS = 2
STRETCH, LONGEST_CASE = 1_500, 20_000
ARCHIVES = 60
ODDITIES = (
    *"{}[]()$%&#^_~\\@,.;:=-\"'*/ \n\0²٣ßİ\u0301\u202e\ue100",
    *("\n\n", "$$", "#1", "#0", "0", "-1", "9" * 5_000, " and ", "\\\\"),
)
REPLIES = (
    "1 3 5-7, not 2",
    "all but 2 and 4",
    "the first three and the last one, thanks",
    "1 yes 2 no 3 yes",
    "I liked papers 2 to 4 but not #3; more on surface codes because I work on them",
    "less computer vision, robotics and graphs. mute surveys! unmute robotics",
    "always show Ada Quill, stop following the Tidal Institute",
    "I prefer theory over benchmarks - make the reports shorter",
    "none of these caught my eye, I don't care about glaciers",
    "2603.00002v1 or 10.5555/tide.1, top 5 only, last 2, more like 9",
    "follow dataset: ImageNet and papers from MIT instead of fast radio bursts",
)
SHOWN = [f"2603.{number:05}" for number in range(1, 13)]
PROFILE = cold_start(
    [StartSource("your description", "surface codes, fast radio bursts")], Embeddings()
)
# What no database or terminal should get, and the LaTeX reader's own marks.
UNSTORABLE = re.compile("[\0\ud800-\udfff\ue000-\ue17f]")


def latex(text: str) -> None:
    check_document({"main.tex": f"\\documentclass{{article}}\\begin{{document}}Tides.\n\n{text}"})


def bibliography(text: str) -> None:
    name = "main.bib" if "@" in text else "main.bbl"
    body = r"\begin{document}Tides.\nocite{*}\bibliography{main}\end{document}"
    check_document({"main.tex": body, name: text})
    if bibtex.recognises(text):
        with suppress(InputError):
            list(bibtex.read(text))


def feedback(text: str) -> None:
    with suppress(InputError):
        event = read_reply(text, Scene([Paper(id, "Tides") for id in SHOWN], PROFILE)).feedback
        judged = event.selected + event.rejected + event.skipped
        assert len(set(judged)) == len(judged)
        assert Feedback.model_validate_json(event.model_dump_json()) == event
        profile = PROFILE
        for edit in event.edits:
            profile = apply_edit(profile, edit)
        Profile.model_validate_json(profile.model_dump_json())


def check_document(files: dict[str, str]) -> None:
    bundle = Bundle({name: text.encode() for name, text in files.items()}, main="main.tex")
    with suppress(UnreadableError, RecursionError):  # Both are reported as refusals.
        document = read_latex(bundle, LIMITS)
        check_positions(document)
        assert len({work.key for work in document.references}) == len(document.references)
        assert not any(map(UNSTORABLE.search, texts_in(astuple(document))))


def check_positions(document: Document) -> None:
    targets = {
        "citation": document.references,
        "figure": document.figures,
        "table": document.tables,
        "section": document.sections,
    }
    for place, section in enumerate(document.sections):
        assert section.parent is None or section.parent < place
    for parts in (document.paragraphs, document.figures, document.tables):
        assert all(part.section is None or part.section < len(document.sections) for part in parts)
    for paragraph in document.paragraphs:
        for mention in paragraph.mentions:
            assert 0 <= mention.start < mention.end <= len(paragraph.text)
            assert mention.target is None or mention.target < len(targets[mention.kind])


def texts_in(value: object) -> list[str]:
    if isinstance(value, tuple):
        return [text for item in value for text in texts_in(item)]
    return [value] if isinstance(value, str) else []


def real_texts(folder: Path, chance: random.Random) -> tuple[list[str], list[str]]:
    """The TeX files and the bibliographies of some of the archives."""
    tex: list[bytes] = []
    lists: list[bytes] = []
    paths = sorted(folder.rglob("*.gz"))
    for path in chance.sample(paths, min(ARCHIVES, len(paths))):
        if is_archive(data := decompress(path.read_bytes(), LIMITS)):
            bundle = unpack(data, LIMITS)
            tex += map(bundle.data, bundle.ending(".tex"))
            lists += map(bundle.data, bundle.ending(".bib", ".bbl"))
    return decoded(tex), decoded(lists)


def decoded(files: list[bytes]) -> list[str]:
    return [text for data in files if (text := data.decode(errors="ignore"))]


def stretch(texts: Sequence[str], chance: random.Random) -> str:
    text = chance.choice(texts)
    start = chance.randrange(len(text)) if len(text) > STRETCH and chance.random() < 0.7 else 0
    return text[start : start + STRETCH]


def mutated(texts: Sequence[str], chance: random.Random) -> str:
    def tokens() -> list[str]:
        return re.findall(r"\\(?:begin|end)\{\w+\*?\}|\\?\w+|.", stretch(texts, chance), re.DOTALL)

    case, other = tokens(), tokens()
    for _ in range(chance.randint(1, 12)):
        start, there = chance.randint(0, len(case)), chance.randrange(len(other))
        end = start + chance.randint(0, 4)
        own, foreign = case[start:end], other[there : there + chance.randint(1, 8)]
        oddity, repeats = chance.choice(ODDITIES), chance.randint(3, 3_000)
        changes: list[list[str]] = [[], foreign, [oddity], own * 2, own * repeats]
        case[start:end] = chance.choices(changes, (20, 40, 30, 9, 1))[0]
    return "".join(case)[:LONGEST_CASE]


def too_slow(*_: object) -> None:
    raise TimeoutError


def fuzz(
    check: Callable[[str], None], texts: Sequence[str], seconds: float, chance: random.Random
) -> tuple[int, Counter[str], dict[str, str]]:
    """How many cases ran, how many failed at each place, and the shortest of those."""
    signal.signal(signal.SIGVTALRM, too_slow)
    cases, failures, shortest = 0, Counter[str](), dict[str, str]()
    end = time.process_time() + seconds
    while time.process_time() < end:
        cases, case = cases + 1, mutated(texts, chance)
        signal.setitimer(signal.ITIMER_VIRTUAL, SLOW_SECONDS)
        try:
            check(case)
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            ours = [frame for frame in frames if "papertide" in frame.filename]
            frame = (ours or frames)[-1]
            place = f"{type(error).__name__}-{Path(frame.filename).stem}-{frame.lineno}"
            failures[place] += 1
            shortest[place] = min(case, shortest.get(place, case), key=len)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return cases, failures, shortest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path, help="a folder of arXiv's source archives")
    parser.add_argument("--seconds", type=float, default=90, help="of CPU time, for each parser")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", choices=("latex", "bibliography", "feedback"))
    parser.add_argument("--keep", type=Path, help="a folder for the failing cases")
    options = parser.parse_args()
    tex, lists = real_texts(options.sources, random.Random(options.seed))
    rows = {}
    for check, texts in ((latex, tex), (bibliography, lists), (feedback, REPLIES)):
        if options.only in (None, name := check.__name__):
            chance = random.Random(options.seed)
            cases, failures, shortest = fuzz(check, texts, options.seconds, chance)
            rows[name] = {"Cases": cases, "Failed": failures.total()}
            for place, case in shortest.items():
                print(f"{name}: {failures[place]} times {place}", file=sys.stderr)
                if options.keep:
                    options.keep.mkdir(parents=True, exist_ok=True)
                    (options.keep / f"{name}-{place}.txt").write_bytes(case.encode())
    print_table("Parser", rows)
    sys.exit(any(row["Failed"] for row in rows.values()))


if __name__ == "__main__":
    main()
