"""What an episode, a day or a run took from endpoints. The local embedder costs no tokens."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Self

from papertide.bench.jsonl import Row
from papertide.core.records.usage import EMBEDDING


class Tokens(Row):
    embedding_tokens: int = 0
    llm_tokens: int = 0
    total_tokens: int = 0
    call_count: int = 0
    llm_calls: int = 0
    parsed_replies: int = 0
    failed_calls: int = 0

    @classmethod
    def of(cls, by_purpose: Mapping[str, Counter[str]]) -> Self:
        embedding = by_purpose.get(EMBEDDING, Counter())
        llm = sum((each for name, each in by_purpose.items() if name != EMBEDDING), Counter[str]())
        llm_tokens = llm["prompt_tokens"] + llm["completion_tokens"]
        return cls(
            embedding_tokens=embedding["prompt_tokens"],
            llm_tokens=llm_tokens,
            total_tokens=embedding["prompt_tokens"] + llm_tokens,
            call_count=embedding["calls"] + llm["calls"],
            llm_calls=llm["calls"],
            parsed_replies=llm["parsed"],
            failed_calls=llm["failed"],
        )

    @classmethod
    def total(cls, parts: Iterable[Self]) -> Self:
        return cls(**sum((Counter(dict(each)) for each in parts), Counter[str]()))
