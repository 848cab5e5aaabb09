"""The arguments of the `\\cite` family."""

from collections.abc import Iterator
from dataclasses import dataclass

from papertide.parsing.latex.syntax import Cursor, calls, comma_list
from papertide.parsing.latex.vocabulary import is_citation


@dataclass(frozen=True, slots=True)
class Citation:
    keys: list[str]
    before: str
    after: str


def read_citation(command: str, cursor: Cursor) -> Citation:
    cursor.take("*")
    lead = (cursor.until(">") or "") if cursor.take("<") else ""  # apacite
    first, second = cursor.optional(), cursor.optional()
    before, after = (lead, first or "") if second is None else (first or "", second)
    keys = comma_list(cursor.arguments("g")[0])
    while command.endswith("cites") and cursor.text.startswith(("{", "["), cursor.pos):
        start = cursor.pos
        keys += comma_list(cursor.arguments("oog")[2])
        if cursor.pos == start:
            break
    if cursor.text.startswith("*{", cursor.pos):  # amsrefs
        after = cursor.arguments("sm")[1]
    # REVTeX marks with a star the keys that it merges into one entry.
    return Citation(list({key.lstrip("*"): None for key in keys if "#" not in key}), before, after)


def cited_keys(text: str) -> Iterator[str]:
    for command, cursor in calls(text, "[a-zA-Z]*[cC]ite[a-zA-Z]*"):
        if is_citation(command[1]):
            yield from read_citation(command[1], cursor).keys
