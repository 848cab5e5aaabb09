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
from itertools import chain, combinations
from pathlib import Path
from typing import Any

from papertide.core.categories import CATEGORIES, find_category
from papertide.core.config import EmbedderSettings
from papertide.core.text import fold
from papertide.nlp.embedding import OnnxEmbedder
from papertide.nlp.markup import without_markup
from papertide.nlp.terms import STOP_WORDS, WORD, runs
from papertide.nlp.topics import are_forms, are_kindred, definitions
from papertide.nlp.vocabulary import MOST_WORDS, TOPICS_FILE, WORDS_FILE, KnownTopic, topic_key

Listing = dict[str, Any]
Meanings = dict[str, Counter[str]]
"""For each abbreviation, how many papers define it as the phrase with each key."""

FEWEST_PAPERS, FEWEST_TITLES, FEWEST_DEFINITIONS = 4, 2, 3
IN_TITLES = {1: 0.15, 2: 0.08}
"""For a word and for a phrase, the least share of its papers that have it in their title."""
LEAST_FOCUS, SHARP_FOCUS = 1.0, 2.0
"""A single word must say this much, in nats, about a paper's category. A phrase that says more
than the second figure needs only half as many titles."""
COMMON = 100
"""A category's keyword that is one word, and in this many papers, must pass like any other."""
ENDS, BEGINS = 0.2, 0.15
"""The least share of its uses in which it ends, and begins, a run of telling words."""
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
    texts = (without_markup(f"{listing['title']} {listing['abstract']}") for listing in listings)
    words = Counter(word for text in texts for word in set(WORD.findall(text)))
    meanings = find_meanings(listings)
    write_topics(
        listings, find_uses(listings, meanings), find_abbreviations(meanings, words), words
    )
    write_words(words)


def write_topics(
    listings: Sequence[Listing],
    uses: dict[str, Use],
    abbreviations: dict[str, str],
    words: Counter[str],
) -> None:
    primary = [listing["categories"][0] for listing in listings]
    overall, listed = Counter(primary), keywords()
    topics = {}
    for key, use in uses.items():
        own = Counter(primary[number] for number in use.papers)
        is_rare_keyword = key in listed and (" " in key or len(use.papers) < COMMON)
        if use.written and (
            key in abbreviations or is_rare_keyword or is_topic(key, use, focus(own, overall))
        ):
            name = usual_spelling(use, words)
            topics[key] = KnownTopic(name, len(use.papers), shares(use, listings))
        elif is_rare_keyword:
            topics[key] = listed[key]
    for key in abbreviations.keys() & topics.keys():
        topics[key] = replace(topics[key], abbreviation=abbreviations[key])
        topics.pop(topic_key(abbreviations[key]), None)
    add_variants(topics)
    rows = sorted(topics.values(), key=lambda topic: (-topic.papers, topic.name))
    write(TOPICS_FILE, map(row_of, rows))
    print(f"{len(rows):,} topics, {sum(bool(row.abbreviation) for row in rows):,} abbreviations")


def write_words(words: Counter[str]) -> None:
    counts: Counter[str] = Counter()
    for word, count in words.items():
        counts[fold(word)] += count
    common = (word for word in sorted(counts) if counts[word] >= 3 and word.isalpha())
    write(WORDS_FILE, (f"{word}\t{counts[word]}" for word in common))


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


def find_uses(listings: Sequence[Listing], meanings: Meanings) -> dict[str, Use]:
    """Of the phrases that stand in titles or that papers abbreviate."""
    known: dict[str, tuple[str, bool]] = {}
    wanted: Counter[str] = Counter()
    for listing in listings:
        title = words_of(without_markup(listing["title"]), known)
        wanted.update({key for key, _, _ in phrases(title)})
    uses = {key: Use(titles=count) for key, count in wanted.items() if count >= FEWEST_TITLES}
    for key in chain(keywords(), *meanings.values()):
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


def is_topic(key: str, use: Use, focus: float) -> bool:
    stems, papers = key.split(), len(use.papers)
    if papers < FEWEST_PAPERS or use.titles < FEWEST_TITLES or len(key) < 3 or len(stems[-1]) < 2:
        return False
    if use.ends < ENDS * use.count or use.begins < BEGINS * use.count:
        return False
    if STOP_WORDS.intersection(use.written.most_common(1)[0][0].lower().split()):
        return False  # "equation of state" is among those that papers abbreviate.
    least = IN_TITLES[min(len(stems), 2)] / (2 if focus >= SHARP_FOCUS else 1)
    # One lucky title must not make a topic of a rare phrase.
    return (use.titles - 1) / (papers + 2) >= least and (len(stems) > 1 or focus >= LEAST_FOCUS)


def focus(own: Counter[str], overall: Counter[str]) -> float:
    """How far some papers' categories diverge from those of all. A lone paper is discounted."""
    papers, everything = own.total(), overall.total()
    return sum(
        count / papers * math.log(max(count - 1, 0.1) / papers * everything / overall[code])
        for code, count in own.items()
    )


def usual_spelling(use: Use, words: Counter[str]) -> str:
    """Papers put capitals on what they abbreviate. Only a name keeps them here."""
    name = use.written.most_common(1)[0][0]
    if lower := next((form for form in use.written if form == name.lower()), ""):
        return lower if use.written[lower] >= 0.1 * use.written[name] else name

    def usual(word: re.Match[str]) -> str:
        is_plain = word[0].istitle() and words[word[0].lower()] > words[word[0]] / 2
        return word[0].lower() if is_plain and len(word[0]) > 1 else word[0]

    return WORD.sub(usual, name)


def shares(use: Use, listings: Sequence[Listing]) -> dict[str, float]:
    codes = Counter(
        code
        for number in use.papers
        for code in {*filter(None, map(find_category, listings[number]["categories"]))}
    )
    largest = sorted(codes, key=lambda code: (-codes[code], code))[:5]
    found = {code: codes[code] / len(use.papers) for code in largest}
    return {code: share for code, share in found.items() if share >= LEAST_SHARE}


def find_meanings(listings: Sequence[Listing]) -> Meanings:
    meanings: Meanings = defaultdict(Counter)
    for listing in listings:
        for short, meaning in definitions(listing["abstract"]).items():
            meanings[short][topic_key(meaning)] += 1
    return meanings


def find_abbreviations(meanings: Meanings, words: Counter[str]) -> dict[str, str]:
    """By the key of its meaning, each abbreviation that has one meaning and is no plain word."""
    defined: Counter[str] = Counter()
    for keys in meanings.values():
        defined.update(keys)
    found: dict[str, str] = {}
    taken = set()
    for short in sorted(meanings, key=lambda short: -meanings[short].total()):
        [(key, count)] = meanings[short].most_common(1)
        alike = sum(papers for other, papers in meanings[short].items() if are_forms(key, other))
        is_clear = alike >= ONE_MEANING * meanings[short].total() and 3 * count >= defined[key]
        plain = sum(words[form] for form in (short.lower(), short.lower() + "s", short.title()))
        is_word = plain > 0.1 * (words[short] + words[short + "s"])
        is_free = key not in found and topic_key(short) not in taken
        is_usable = count >= FEWEST_DEFINITIONS and len(key.split()) <= MOST_WORDS
        if is_clear and is_free and is_usable and not is_word:
            found[key] = short
            taken.add(topic_key(short))
    return found


def keywords() -> dict[str, KnownTopic]:
    """The keywords of the categories, by their keys."""
    codes = defaultdict(list)
    for category in CATEGORIES.values():
        for keyword in filter(None, map(str.strip, category.keywords.split(","))):
            codes[keyword].append(category.code)
    return {
        topic_key(keyword): KnownTopic(keyword, 0, dict.fromkeys(listing, 1 / len(listing)))
        for keyword, listing in codes.items()
    }


def add_variants(topics: dict[str, KnownTopic]) -> None:
    """Forms of the same words are one topic if they mean the same to the embedder, and are used
    in the same categories."""
    groups = defaultdict(list)
    for key in topics:
        for group in {key.replace(" ", ""), " ".join(stem[:5] for stem in key.split()) + "."}:
            groups[group].append(key)
    embedder, variants = OnnxEmbedder(EmbedderSettings()), defaultdict(set)
    for keys in (keys for keys in groups.values() if len(keys) > 1):
        vectors = embedder.embed([topics[key].name for key in keys])
        for (first, ours), (second, theirs) in combinations(zip(keys, vectors, strict=True), 2):
            is_respaced = first.replace(" ", "") == second.replace(" ", "")
            is_kindred = all(map(are_kindred, first.split(), second.split()))
            is_name = re.search(r"[\d+#*]", first + second)
            is_same = ours @ theirs >= SAME_MEANING and share_a_field(topics[first], topics[second])
            if is_respaced or (is_kindred and is_same and not is_name):
                variants[first].add(topics[second].name)
                variants[second].add(topics[first].name)
    for key, names in variants.items():
        topics[key] = replace(topics[key], variants=tuple(sorted(names)))


def share_a_field(first: KnownTopic, second: KnownTopic) -> bool:
    main = [*list(first.categories)[:1], *list(second.categories)[:1]]
    return all(code in first.categories and code in second.categories for code in main)


def row_of(topic: KnownTopic) -> str:
    keys = "|".join(map(topic_key, filter(None, (topic.name, topic.abbreviation))))
    shares = " ".join(f"{code}={share * 100:.0f}" for code, share in topic.categories.items())
    cells = keys, topic.name, topic.papers, shares, topic.abbreviation, "|".join(topic.variants)
    return "\t".join(map(str, cells))


def write(path: Path, lines: Iterable[str]) -> None:
    path.write_bytes(gzip.compress("\n".join(lines).encode(), mtime=0))


if __name__ == "__main__":
    main()
