"""How many labelled replies are read rightly, refused, and misread.

python scripts/measure/replies.py FILE... [--days DAYS] [--words-alone] [--show]

A file is JSON lines, as the model-written ones in `replies/` are. A line with "scene" gives a
profile and a digest, whose papers are written out or are ids of papers in DAYS. Each line after it
gives a reply's "text" and all that it should do, under "expect". A reply is

- misread, if it changes anything that is not expected, or drops a wish without saying so;
- refused, if a wish is not granted, and the reader is told that a part was not understood;
- queried, if every wish is granted, but the reader is told that all the same, as of small talk;
- right otherwise. So is one that should change nothing, and changes nothing.

Saving and selecting count as one, since both put a paper in the reading list. To leave a paper out
of "all" may reject it, and "more" may lift a mute. A topic is right if it differs from the expected
one in no more than case, number and abbreviation.
"""

import argparse
import datetime as dt
import json
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from papertide.app.home import open_default_embeddings
from papertide.core.progress import SILENT
from papertide.core.records.events import Edit
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Direction, Profile, Rule
from papertide.nlp.embedding import Embeddings
from papertide.nlp.people import is_named
from papertide.nlp.topics import closest_topic, same_topic
from papertide.recommend.commands.parse import Understood, read_reply
from papertide.recommend.commands.wishes import Scene
from papertide.sources.listings import read_listing

Effect = tuple[str, str]
"""What is done, and to what."""


def cases(
    path: Path, known: Mapping[str, Paper], embeddings: Embeddings
) -> Iterator[tuple[Scene, str, set[Effect]]]:
    scene = Scene([], Profile())
    for line in map(json.loads, filter(str.strip, path.read_text().splitlines())):
        if "scene" in line:
            scene = scene_of(line, known, embeddings)
        else:
            yield scene, line["text"], {each for wish in line["expect"] for each in expected(wish)}


def scene_of(line: dict[str, Any], known: Mapping[str, Paper], embeddings: Embeddings) -> Scene:
    shown = [
        replace(known[paper], id=str(number))
        if isinstance(paper, str)
        else Paper(str(number), paper["title"], paper["abstract"], tuple(paper["authors"]))
        for number, paper in enumerate(line["papers"], 1)
    ]
    profile = Profile(
        directions=tuple(Direction(key=name, name=name) for name in line["directions"]),
        muted=dict.fromkeys(line["muted"], 1.0),
        must_read=tuple(Rule(kind="author", value=name) for name in line["must_read"]),
    )
    return Scene(shown, profile, dt.date(2026, 3, 2), lambda: shown, embeddings)


def expected(wish: dict[str, Any]) -> list[Effect]:
    do = wish["do"].replace("save", "select")
    if do == "report":
        return [(do, wish["value"].removesuffix("er"))]
    if isinstance(wish.get("papers"), list):
        return [(do, str(number)) for number in wish["papers"]]
    return [(do, str(next((wish[key] for key in wish if key != "do"), "")))]


def effects(read: Understood, profile: Profile) -> set[Effect]:
    event = read.feedback
    found = {("select", id) for id in event.selected} | {("reject", id) for id in event.rejected}
    if event.skipped and not event.selected:
        found.add(("none", ""))
    found |= {("why", id) for id in read.asked} | {effect(edit, profile) for edit in event.edits}
    # A mute also removes or lowers the direction of that name.
    muted = [topic for do, topic in found if do == "mute"]
    return found - {("less", own.key) for own in profile.directions if is_among(own.name, muted)}


def is_among(direction: str, topics: list[str]) -> bool:
    return any(closest_topic(topic, [direction], None) for topic in topics)


def effect(edit: Edit, profile: Profile) -> Effect:
    is_set = edit.action == "set"
    if edit.part == "direction":
        old = next((each.weight for each in profile.directions if each.key == edit.value), 0)
        is_more = is_set and (edit.weight is None or edit.weight > old)
        return ("temporary" if edit.until else "more" if is_more else "less", edit.value)
    if edit.part == "paper-type":
        return ("prefer" if (edit.weight or 0) >= 0 else "avoid", edit.value)
    if edit.part == "report":
        return ("report", edit.detail)
    if edit.part == "muted":
        return ("unmute" if not is_set else "mute" if edit.weight == 1 else "less", edit.value)
    if edit.part == "must-read" and is_set:
        return ("follow" if edit.detail == "author" else f"follow {edit.detail}", edit.value)
    return ("size" if edit.part == "digest-size" else "unfollow", edit.value)


def verdict(wanted: set[Effect], done: set[Effect], scene: Scene, is_told: bool) -> str:
    def is_met(want: Effect, got: Effect) -> bool:
        is_same = is_named if want[0] == "follow" else same_topic
        return want == got or (want[0] == got[0] and is_same(want[1], got[1]))

    allowed = wanted | {("unmute", topic) for do, topic in wanted if do == "more"}
    if any(do == "reject" for do, _ in wanted):  # The other papers then count as skipped.
        allowed.add(("none", ""))
    if sum(do == "select" for do, _ in wanted) > len(scene.shown) / 2:
        allowed |= {("reject", p.id) for p in scene.shown if ("select", p.id) not in wanted}
    if any(not any(is_met(want, got) for want in allowed) for got in done):
        return "misread"
    if all(any(is_met(want, got) for got in done) for want in wanted):
        return "queried" if wanted and is_told else "right"
    return "refused" if is_told else "misread"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--days", type=Path)
    parser.add_argument("--words-alone", action="store_true", help="Use no embedder.")
    parser.add_argument("--show", action="store_true", help="Print each reply that is not right.")
    options = parser.parse_args()
    days = options.days.iterdir() if options.days else ()
    known = {paper.id: paper for day in days for batch in read_listing(day) for paper in batch.new}
    opened = nullcontext(Embeddings()) if options.words_alone else open_default_embeddings(SILENT)
    with opened as embeddings:
        for path in options.files:
            counts = Counter[str]()
            for scene, text, wanted in cases(path, known, embeddings):
                reading = read_reply(text, scene)
                done = effects(reading, scene.profile)
                counts[found := verdict(wanted, done, scene, bool(reading.unclear))] += 1
                if options.show and found != "right":
                    print(f"{found}: {text!r}\n  lacks {wanted - done}, has {done - wanted}")
                    print(*(f"  {part!r}" for part in reading.unclear), sep="\n")
            total = counts.total()
            shares = (
                f"{counts[name]} {name} ({counts[name] / total:.1%})"
                for name in ("right", "queried", "refused", "misread")
            )
            print(f"{path.name}: {total} replies, {', '.join(shares)}")


if __name__ == "__main__":
    main()
