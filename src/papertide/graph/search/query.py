"""What was typed, as a query: its terms and their spellings, its phrases and its ids."""

import re
import unicodedata
from dataclasses import dataclass

from anyascii import anyascii

from papertide.core.records.paper import arxiv_id, doi, forum_id
from papertide.core.text import fold, tidy
from papertide.nlp.markup import without_markup
from papertide.nlp.terms import STOP_WORDS, WORD, in_letters, stemmed
from papertide.nlp.vocabulary import rarity, topics_in

ET_AL = re.compile(r"\bet\.? ?al\b\.?", re.IGNORECASE)

_MOST_TERMS = 32
_QUOTED = re.compile(r'["“”„«»]([^"“”„«»]*)["“”„«»]')
_TERM = re.compile(rf"{WORD.pattern}(?:[-.]{WORD.pattern})*")
_SHORTEST_ABBREVIATION = 3
_AROUND_AN_ID = "\"'“”„«»‘’`*()[]{}<>.,;:!?"
_LABEL_OF_AN_ID = re.compile(r"(?i)\b(?:arxiv|doi|preprint|id|v\d+)\b|\[[a-z-]+(?:\.[a-z-]+)?\]")
_LATIN_LETTER = re.compile("[\u00c0-\u024f\u1e00-\u1eff]")
_AS_DIGRAPHS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "đ": "dj"})


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    terms: tuple[str, ...]
    """Its telling words and its phrases, in order. A compound such as GPT-4 is one term."""
    required: tuple[str, ...] = ()
    """The phrases in quotes."""

    def spellings(self) -> dict[str, list[str]]:
        """For each term, what the index may hold in its place.

        An abbreviation stands for each word of its topic, and the topic for it, but not in quotes.
        """
        found = {term: _index_spellings(term) for term in (*self.terms, *self.required)}
        for topic in topics_in(self.text):
            short, parts = topic.abbreviation, set(stemmed(topic.name).split())
            for term in set(self.terms) - set(self.required):
                if stemmed(term) == stemmed(short):
                    found[term].append(topic.name)
                elif len(short) >= _SHORTEST_ABBREVIATION and parts >= set(stemmed(term).split()):
                    found[term].append(short)
        return found


def read_query(typed: str) -> Query:
    """Only double quotes mean anything; all else is text."""
    text = unicodedata.normalize("NFKC", tidy(typed))
    terms, required = [], []
    for place, part in enumerate(_QUOTED.split(text)):
        if place % 2 and (words := _TERM.findall(without_markup(part))):
            required.append(" ".join(words))
            terms.append(required[-1])
        else:
            terms += filter(_is_telling, _TERM.findall(without_markup(ET_AL.sub(" ", part))))
    # A query of nothing but small words may well be a title.
    distinct = list({fold(term): term for term in terms or _TERM.findall(text)}.values())
    if len(distinct) > _MOST_TERMS:
        rarest = sorted(distinct, key=rarity, reverse=True)[:_MOST_TERMS]
        distinct = [term for term in distinct if term in rarest]
    return Query(text, tuple(distinct), tuple(required))


def split_ids(text: str) -> tuple[list[str], str]:
    """The ids, DOIs and links to papers in a text; and its other words."""
    found = {word: id for word in re.split(r"\s|[,;](?=\d{4}\.)", text) if (id := _id_in(word))}
    for word in sorted(found, key=len, reverse=True):
        text = text.replace(word, " ")
    return list(dict.fromkeys(found.values())), _LABEL_OF_AN_ID.sub(" ", text) if found else text


def in_plain_letters(text: str) -> list[str]:
    """As it is typed without its own letters: "Łukasz" as "lukasz", "Müller" also as "mueller"."""
    lower = unicodedata.normalize("NFC", text.lower())
    forms = lower, lower.translate(_AS_DIGRAPHS)
    plain = (_LATIN_LETTER.sub(lambda letter: anyascii(letter[0]), form) for form in forms)
    return list(dict.fromkeys(plain))


def _id_in(word: str) -> str | None:
    bare = word.strip(_AROUND_AN_ID)
    # Other sites than arXiv end their links with its ids, and so do the names of its files.
    ending = re.sub(r"(?i)^.*/|^arxiv[-_]?|\.pdf$", "", re.sub(r"/?(?:[?#].*)?$", "", bare))
    return bare if forum_id(bare) else arxiv_id(bare) or doi(bare) or arxiv_id(ending)


def _index_spellings(term: str) -> list[str]:
    """The index drops symbols, so there "C++" as it stands would be the letter C."""
    spelt = WORD.sub(lambda word: in_letters(word[0]), term)
    if spelt != fold(term) and set(term) & set("+#*"):
        return [spelt] if WORD.fullmatch(term) else [term]
    others = (spelt, *in_plain_letters(term))
    return [term, *dict.fromkeys(other for other in others if other != fold(term))]


def _is_telling(word: str) -> bool:
    return fold(word) not in STOP_WORDS or (len(word) > 1 and word.isupper())
