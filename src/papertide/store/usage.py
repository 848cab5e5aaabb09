"""The tokens that language models took."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping

from sqlalchemy import func, insert, select, update

from papertide.core.records.maintenance import EMBEDDING, Usage
from papertide.store.database import Database
from papertide.store.schema import usage

_COUNTS = ("calls", "prompt_tokens", "completion_tokens", "parsed", "failed")


class UsageLedger:
    def __init__(self, database: Database, now: Callable[[], dt.datetime]) -> None:
        self._database, self._now = database, now
        self.added: defaultdict[str, Counter[str]] = defaultdict(Counter)
        """By purpose, what went through this ledger and no other process's."""

    def add(self, purpose: str, model: str, counts: Mapping[str, int]) -> None:
        key = {"day": self._now().date(), "purpose": purpose, "model": model}
        added = {name: counts.get(name, 0) for name in _COUNTS}
        sums = {name: usage.c[name] + count for name, count in added.items()}
        with self._database.writing() as connection:
            if not connection.execute(update(usage).filter_by(**key).values(sums)).rowcount:
                connection.execute(insert(usage).values(key | added))
        self.added[purpose].update(added)

    def spent_today(self) -> int:
        """The tokens that count towards the daily budget."""
        total = func.sum(usage.c.prompt_tokens + usage.c.completion_tokens)
        today = (usage.c.day == self._now().date()) & (usage.c.purpose != EMBEDDING)
        with self._database.reading() as connection:
            return int(connection.scalar(select(total).where(today)) or 0)

    def last(self, days: int) -> list[Usage]:
        """The rows of the last days, of which today is one."""
        first = dt.date.fromordinal(max(self._now().toordinal() - max(days, 0) + 1, 1))
        query = select(usage).where(usage.c.day >= first).order_by(*usage.primary_key)
        with self._database.reading() as connection:
            return [Usage(**row) for row in connection.execute(query).mappings()]
