"""Reading the text of a cell as a value, and writing it back. A fault is a `ValueError`."""

import ast
import datetime as dt
import hashlib
import json
import re
from contextlib import suppress
from dataclasses import asdict
from functools import lru_cache
from typing import Any

from papertide.core.errors import InputError
from papertide.core.formats import read_day
from papertide.core.records.paper import arxiv_reference
from papertide.sources.metadata import with_lost_zeros

_WHOLE = re.compile(r"(-?\d{1,18})(?:[.,]0+)?")
_GROUPED = re.compile(r"-?[1-9]\d{0,2}(?:[,.'’\s]\d{3})+")
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?e\+\d+", re.IGNORECASE)
_CLOCK = re.compile(r"[ T](\d\d?):(\d\d)(?::(\d\d))?\s*(?:([AP])M\s*)?(?:UTC|GMT)?$", re.I)
_FLAGS = {"true": True, "t": True, "yes": True, "1": True}
_FLAGS |= {"false": False, "f": False, "no": False, "0": False}
_LONGEST_LITERAL = 4_000_000


def whole(text: str) -> int:
    """Also from `4.0`, which is what pandas makes of a column with gaps."""
    _refuse_grouped(text)
    if match := _WHOLE.fullmatch(text.strip()):
        return int(match[1])
    raise ValueError("is not a whole number")


def real(text: str) -> float:
    """Also with a decimal comma."""
    if "," in text:
        _refuse_grouped(text)
    try:
        return float(text.replace(",", "."))
    except ValueError:
        raise ValueError("is not a number") from None


def _refuse_grouped(text: str) -> None:
    if _GROUPED.fullmatch(text.strip()):
        raise ValueError("may have a thousands separator; save it without one")


def flag(text: str) -> bool:
    if (value := _FLAGS.get(text.strip().lower())) is None:
        raise ValueError("is neither true nor false")
    return value


def identifier(text: str) -> str:
    text = text.strip()
    if text.isdecimal():
        return text
    if _ROUNDED.fullmatch(text):
        raise ValueError("was rounded by a spreadsheet; open the column as text")
    _refuse_grouped(text)
    return match[1] if (match := _WHOLE.fullmatch(text)) else text


@lru_cache
def version_id(text: str) -> str:
    """An arXiv id gets back the zeros that it lost as a float, and keeps its version."""
    text = with_lost_zeros(text.strip())
    paper, number = arxiv_reference(text) or (text, None)
    return f"{paper}v{number}" if number else paper


def paper_id(text: str) -> str:
    mended = version_id(text)
    return (arxiv_reference(mended) or (mended,))[0]


@lru_cache
def as_number(id: str | None) -> str | None:
    """ResearchArcade's ids are integers. One of ours always becomes the same one."""
    if id is None or id.isdecimal():
        return id
    return str(int.from_bytes(hashlib.sha256(id.encode()).digest()[:8]) % 10**18)


def moment(text: str) -> dt.datetime:
    """In UTC unless it names another zone."""
    text = text.strip()
    with suppress(ValueError, OverflowError):
        given = dt.datetime.fromisoformat(text)
        return given.replace(tzinfo=given.tzinfo or dt.UTC).astimezone(dt.UTC)
    clock = _CLOCK.search(text)
    day = text[: clock.start()] if clock else text
    with suppress(InputError, ValueError):
        if ":" not in day:
            return dt.datetime.combine(read_day(day), _time_of_day(clock), dt.UTC)
    raise ValueError("is not clearly one time; write it as YYYY-MM-DD HH:MM:SS")


def _time_of_day(clock: re.Match[str] | None) -> dt.time:
    if clock is None:
        return dt.time.min
    hour, minute, second = (int(part or 0) for part in clock.groups()[:3])
    if half := clock[4]:
        hour = hour % 12 + 12 * (half.upper() == "P")
    return dt.time(hour, minute, second)


def time_text(time: dt.datetime | None) -> str:
    return f"{time:%Y-%m-%d %H:%M:%S}" if time else ""


def structure(text: str) -> Any:
    """JSON, or a Python literal, which is parsed and never run."""
    with suppress(ValueError, RecursionError):
        return json.loads(text, parse_constant=lambda _: None)
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        if len(text) <= _LONGEST_LITERAL:
            return json.loads(json.dumps(ast.literal_eval(text.strip()), allow_nan=False))
    raise ValueError("is neither JSON nor a Python literal")


def json_text(value: Any) -> str:
    return "" if value is None else json.dumps(value, ensure_ascii=False, default=asdict)


def inside(command: str, text: str) -> str:
    """`x` from `\\command{x}`; other text is left as it is."""
    opening, text = f"\\{command}{{", text.strip()
    return text[len(opening) : -1] if text.startswith(opening) and text.endswith("}") else text


def wrapped(command: str, text: str) -> str:
    return f"\\{command}{{{text}}}" if text else ""
