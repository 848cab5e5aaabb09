"""Numbers in a reply: places in the digest, amounts of papers and lengths of time."""

import calendar
import datetime as dt
import re
from collections.abc import Sequence

from papertide.core.errors import InputError
from papertide.core.records.paper import normal_id
from papertide.core.text import counted
from papertide.recommend.commands.tagger import Phrase
from papertide.recommend.commands.words import ID, NTH, NUMBERS, RANGE, ZERO, TypedWord

USUAL_DAYS = 14
"""How long a passing interest lasts if the reader names no time."""

_CARDINALS = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen twenty"""
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
    thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
_VALUES = {
    **{word: value for value, word in enumerate(_CARDINALS.split(), 1)},
    **{word: value for value, word in enumerate(_ORDINALS.split(), 1)},
    **{"thirty": 30, "forty": 40, "fifty": 50, "dozen": 12, "couple": 2, "few": 3},
}
_FROM_THE_END = {"last": 0, "final": 0, "bottom": 0, "penultimate": 1}
_DAYS = {"day": 1, "today": 1, "tomorrow": 2, "week": 7, "fortnight": 14, "month": 30}
_DAYS |= {"quarter": 90, "summer": 90, "term": 120, "semester": 120, "year": 365}
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()  # noqa: SIM905
_MONTHS = """january february march april may june july august september october november
    december""".split()  # noqa: SIM905
_MOST_DIGITS = 9


def is_number(word: TypedWord) -> bool:
    return word.key in (*NUMBERS, ZERO)


def places(phrase: Phrase, shown: Sequence[str], in_view: Sequence[int]) -> list[int]:
    """The places, from 1, that a phrase names among the papers with these ids.

    Only a paper's own number or id reaches beyond those `in_view`.
    """
    keys, values = [word.key for word in phrase.words], _values(phrase.words)
    if phrase.role == "all":
        return list(in_view)
    if set(keys) == {ID}:
        ids = [word.text if word.text in shown else normal_id(word.text) for word in phrase.words]
        if set(ids) <= set(shown):
            return [shown.index(id) + 1 for id in ids]
        raise InputError("that paper is not in the digest")
    every, size = range(1, len(shown) + 1), len(in_view)
    among = in_view
    if phrase.role in ("onwards", "beyond") and len(values) == 1:
        first, last, among = values[0] + (phrase.role == "beyond"), len(shown), every
    elif phrase.role != "place" and len(values) == 1:
        first, last = (1, values[0]) if phrase.role == "top" else (size - values[0] + 1, size)
    elif ends := [_FROM_THE_END[key] for key in keys if key in _FROM_THE_END]:
        # "second to last" and "last but one" are the same paper.
        first = last = size - ends[0] - (values[0] - ("but" not in keys) if values else 0)
    elif len(values) == 2 and {RANGE, "to", "through"}.intersection(keys):
        (first, last), among = values, every
    elif len(values) == 1 or keys == ["top"]:
        first = last = values[0] if values else 1
        among = in_view if {NTH, "top", *_ORDINALS.split()}.intersection(keys) else every
    else:
        raise InputError("")
    if not 1 <= first <= last <= len(among):
        where = "the digest has" if len(among) == len(shown) else "the page shows"
        raise InputError(f"{where} {counted(len(among), 'paper')}")
    if found := [at for at in among[first - 1 : last] if first == last or at in in_view]:
        return found
    raise InputError("the page shows none of those")


def amount(words: Sequence[TypedWord]) -> int | None:
    """Of "20 to 10" or "5-10" it is the second number; "twenty-five" is one."""
    values = _values(words)
    if not values:
        return None
    return values[-1] if any(map(is_number, words)) else sum(values)


def last_day(words: Sequence[TypedWord], today: dt.date) -> dt.date:
    """The end of a time such as "this week", "for ten days", "until Friday" or "until 3 May"."""
    keys, values = [word.key for word in words], _values(words)
    if weekday := next((key for key in keys if key in _WEEKDAYS), None):
        return today + dt.timedelta(days=(_WEEKDAYS.index(weekday) - today.weekday() - 1) % 7 + 1)
    named = next((number for number, month in enumerate(_MONTHS, 1) if month in keys), None)
    if named or NTH in keys:
        for ahead in range(13):
            year, month = divmod(12 * today.year + today.month - 1 + ahead, 12)
            length = calendar.monthrange(year, month + 1)[1]
            day = dt.date(year, month + 1, min(max(values[0], 1), length) if values else length)
            if day >= today and named in (None, day.month):
                return day
    unit = next((_DAYS[unit] for key in keys if (unit := key.removesuffix("s")) in _DAYS), None)
    if unit is None:
        return today + dt.timedelta(days=USUAL_DAYS)
    # "Next week" begins only when this one is over.
    count = values[-1] if values else 2 if "next" in keys and "the" not in keys else 1
    return today + dt.timedelta(days=min(unit * count, _DAYS["year"]))


def _values(words: Sequence[TypedWord]) -> list[int]:
    values = []
    for word in words:
        if word.key in _VALUES:
            values.append(_VALUES[word.key])
        elif is_number(word):
            values += [int(digits[:_MOST_DIGITS]) for digits in re.findall(r"\d+", word.text)]
    return values
