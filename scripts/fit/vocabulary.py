"""Mine the shipped vocabulary of topics from listings of arXiv papers.

    python scripts/fit/vocabulary.py DAYS

A phrase is a topic if it stands whole, and if authors put it into titles: "billion" and
"experimental results" are common in abstracts only. The categories' keywords are added as they are.
"""

import argparse
import gzip
import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from pathlib import Path
from typing import Any

from papertide.core.categories import CATEGORIES, find_category
from papertide.core.config import EmbedderSettings
from papertide.core.text import fold
from papertide.nlp.embedding import OnnxEmbedder
from papertide.nlp.markup import without_markup
from papertide.nlp.terms import STOP_WORDS, WORD, runs
from papertide.nlp.topics import are_kindred, definitions
from papertide.nlp.vocabulary import MOST_WORDS, TOPICS_FILE, WORDS_FILE, KnownTopic, topic_key

Listing = dict[str, Any]

FEWEST_PAPERS, FEWEST_TITLES, FEWEST_DEFINITIONS = 4, 2, 3
IN_TITLES = {1: 0.15, 2: 0.08}
"""For a word and for a phrase, the least share of its papers that have it in their title."""
ENDS, BEGINS = 0.2, 0.15
"""The least share of its uses in which it ends, and begins, a run of telling words."""
LEAST_FOCUS = 1.0
"""A single word must say this much, in nats, about the archive of a paper."""
ONE_MEANING, SAME_MEANING, LEAST_SHARE = 0.75, 0.85, 0.08

_LINKS = {"of", "in", "and", "to", "on", "the", "for"}
_PIECE = re.compile(rf"({WORD.pattern})|([-–]+)|[^\w\s]")


@dataclass(slots=True)
class Use:
    """How papers use one phrase."""

    papers: set[int] = field(default_factory=set)
    titles: int = 0
    count: int = 0
    begins: int = 0
    ends: int = 0
    written: Counter[str] = field(default_factory=Counter)


@dataclass(frozen=True, slots=True)
class Word:
    start: int
    end: int
    stem: str
    is_telling: bool
    joint: str
    """What links it to the word before: a space, a hyphen or, for anything else, a stop."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("days", type=Path)
    listings = list(read_listings(parser.parse_args().days))
    texts = [f"{listing['title']}. {listing['abstract']}" for listing in listings]
    words = Counter(word for text in texts for word in set(WORD.findall(without_markup(text))))
    abbreviations = find_abbreviations(texts, words)
    archives = [listing["categories"][0] for listing in listings]

    topics = {
        key: KnownTopic(use.written.most_common(1)[0][0], len(use.papers), shares(use, listings))
        for key, use in find_uses(listings).items()
        if use.written and is_topic(key, use, archives, is_defined=key in abbreviations)
    }
    add_keywords(topics)
    for key in abbreviations.keys() & topics.keys():
        topics[key] = replace(topics[key], abbreviation=abbreviations[key])
        topics.pop(topic_key(abbreviations[key]), None)
    add_variants(topics)

    rows = sorted(topics.values(), key=lambda topic: (-topic.papers, topic.name))
    write(TOPICS_FILE, map(row_of, rows))
    counts: Counter[str] = Counter()
    for word, count in words.items():
        counts[fold(word)] += count
    common = (word for word in sorted(counts) if counts[word] >= 3 and word.isalpha())
    write(WORDS_FILE, (f"{word}\t{counts[word]}" for word in common))
    print(f"{len(rows):,} topics, {sum(bool(row.abbreviation) for row in rows):,} abbreviations")


def read_listings(folder: Path) -> Iterator[Listing]:
    for path in sorted(folder.glob("*.jsonl.gz")):
        yield from map(json.loads, gzip.decompress(path.read_bytes()).splitlines())


def words_of(text: str, known: dict[str, tuple[str, bool]]) -> list[Word]:
    found, joint = [], "."
    for piece in _PIECE.finditer(text):
        if word := piece[1]:
            if word not in known:
                known[word] = topic_key(word), any(runs(word))
            found.append(Word(piece.start(), piece.end(), *known[word], joint))
            joint = " "
        else:
            joint = "-" if piece[2] and len(piece[2]) == 1 and joint == " " else "."
    return [*found, Word(len(text), len(text), "", False, ".")]


def phrases(words: Sequence[Word]) -> Iterator[tuple[str, int, int]]:
    """Each key with the places of its first and last word. No hyphenated word is cut."""
    for first, word in enumerate(words):
        if word.joint == "-" or (word.stem in STOP_WORDS and words[first + 1].joint != "-"):
            continue
        key = word.stem
        for last in range(first, min(first + MOST_WORDS, len(words) - 1)):
            following = words[last + 1]
            if words[last].is_telling and following.joint != "-":
                yield key, first, last
            is_link = following.stem in _LINKS or following.joint == "-"
            if following.joint == "." or (following.stem in STOP_WORDS and not is_link):
                break
            key = f"{key} {following.stem}"


def find_uses(listings: Sequence[Listing]) -> dict[str, Use]:
    """Of the phrases that stand in titles or that papers abbreviate."""
    known: dict[str, tuple[str, bool]] = {}
    wanted: Counter[str] = Counter()
    for listing in listings:
        title = words_of(without_markup(listing["title"]), known)
        wanted.update({key for key, _, _ in phrases(title)})
    uses = {key: Use(titles=count) for key, count in wanted.items() if count >= FEWEST_TITLES}
    defined = (
        topic_key(long) for one in listings for long in definitions(one["abstract"]).values()
    )
    for key in (*defined, *map(topic_key, keywords())):
        uses.setdefault(key, Use(titles=wanted[key]))
    for number, listing in enumerate(listings):
        for part in ("title", "abstract"):
            text = without_markup(listing[part])
            words = words_of(text, known)
            for key, first, last in phrases(words):
                if use := uses.get(key):
                    use.papers.add(number)
                    use.count += 1
                    use.begins += words[first].joint == "." or not words[first - 1].is_telling
                    is_end = words[last + 1].joint == "." or not words[last + 1].is_telling
                    use.ends += is_end
                    if part == "abstract" and is_end:  # Titles have capitals of their own.
                        use.written[text[words[first].start : words[last].end]] += 1
    return uses


def is_topic(key: str, use: Use, archives: Sequence[str], *, is_defined: bool) -> bool:
    stems, papers = key.split(), len(use.papers)
    if is_defined or (key in keywords_by_key() and papers):
        return True
    if papers < FEWEST_PAPERS or use.titles < FEWEST_TITLES or len(key) < 3 or len(stems[-1]) < 2:
        return False
    name = use.written.most_common(1)[0][0]
    if use.ends < ENDS * use.count or use.begins < BEGINS * use.count:
        return False
    if STOP_WORDS.intersection(name.lower().split()):
        return False  # "equation of state" is among those that papers abbreviate.
    # One lucky title must not make a topic of a rare phrase.
    if (use.titles - 1) / (papers + 2) < IN_TITLES[min(len(stems), 2)]:
        return False
    return len(stems) > 1 or focus(use, archives) >= LEAST_FOCUS


def focus(use: Use, archives: Sequence[str], overall: Counter[str] = Counter()) -> float:  # noqa: B006
    """How far the primary categories of its papers diverge from those of all papers."""
    if not overall:
        overall.update(archives)
    own, papers = Counter(archives[number] for number in use.papers), len(use.papers)
    return sum(
        count / papers * math.log(max(count - 1, 0.1) / papers * len(archives) / overall[code])
        for code, count in own.items()
    )


def shares(use: Use, listings: Sequence[Listing]) -> dict[str, float]:
    codes = Counter(
        code
        for number in use.papers
        for code in {*filter(None, map(find_category, listings[number]["categories"]))}
    )
    largest = sorted(codes, key=lambda code: (-codes[code], code))[:5]
    found = {code: codes[code] / len(use.papers) for code in largest}
    return {code: share for code, share in found.items() if share >= LEAST_SHARE}


def find_abbreviations(texts: Sequence[str], words: Counter[str]) -> dict[str, str]:
    """By the key of its meaning, each abbreviation that has one meaning and is no plain word."""
    meanings: dict[str, Counter[str]] = defaultdict(Counter)
    for text in texts:
        for short, meaning in definitions(text).items():
            meanings[short][topic_key(meaning)] += 1
    found: dict[str, str] = {}
    for short in sorted(meanings, key=lambda short: -meanings[short].total()):
        [(key, count)] = meanings[short].most_common(1)
        begin = [stem[:4] for stem in key.split()]
        alike = sum(
            n for other, n in meanings[short].items() if [s[:4] for s in other.split()] == begin
        )
        plain = sum(words[form] for form in (short.lower(), short.lower() + "s", short.title()))
        is_word = plain > 0.1 * (words[short] + words[short + "s"])
        is_clear = count >= FEWEST_DEFINITIONS and alike >= ONE_MEANING * meanings[short].total()
        is_free = topic_key(short) not in map(topic_key, found.values())
        if is_clear and not is_word and is_free and len(key.split()) <= MOST_WORDS:
            found.setdefault(key, short)
    return found


def keywords() -> dict[str, list[str]]:
    """The categories that list each keyword."""
    listed = defaultdict(list)
    for category in CATEGORIES.values():
        for keyword in filter(None, map(str.strip, category.keywords.split(","))):
            listed[keyword].append(category.code)
    return listed


def keywords_by_key(found: set[str] = set()) -> set[str]:  # noqa: B006
    if not found:
        found.update(map(topic_key, keywords()))
    return found


def add_keywords(topics: dict[str, KnownTopic]) -> None:
    for keyword, codes in keywords().items():
        topics.setdefault(
            topic_key(keyword), KnownTopic(keyword, 0, dict.fromkeys(codes, 1 / len(codes)))
        )


def add_variants(topics: dict[str, KnownTopic]) -> None:
    """Forms of the same words are one topic if the embedder finds that they mean the same."""
    groups = defaultdict(list)
    for key in topics:
        for group in {key.replace(" ", ""), " ".join(stem[:5] for stem in key.split()) + "."}:
            groups[group].append(key)
    embedder, variants = OnnxEmbedder(EmbedderSettings()), defaultdict(set)
    for keys in groups.values():
        vectors = embedder.embed([topics[key].name for key in keys]) if len(keys) > 1 else []
        for (first, ours), (second, theirs) in combinations(zip(keys, vectors, strict=False), 2):
            is_respaced = first.replace(" ", "") == second.replace(" ", "")
            is_kindred = all(map(are_kindred, first.split(), second.split()))
            is_name = re.search(r"[\d+#*]", first + second)
            if is_respaced or (is_kindred and not is_name and ours @ theirs >= SAME_MEANING):
                variants[first].add(topics[second].name)
                variants[second].add(topics[first].name)
    for key, names in variants.items():
        topics[key] = replace(topics[key], variants=tuple(sorted(names)))


def row_of(topic: KnownTopic) -> str:
    keys = "|".join(map(topic_key, filter(None, (topic.name, topic.abbreviation))))
    shares = " ".join(f"{code}={share * 100:.0f}" for code, share in topic.categories.items())
    cells = keys, topic.name, topic.papers, shares, topic.abbreviation, "|".join(topic.variants)
    return "\t".join(map(str, cells))


def write(path: Path, lines: Iterable[str]) -> None:
    path.write_bytes(gzip.compress("\n".join(lines).encode(), mtime=0))


if __name__ == "__main__":
    main()
