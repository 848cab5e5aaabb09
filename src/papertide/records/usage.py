"""What language models cost."""

import datetime as dt
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Usage:
    """One model's calls for one purpose on one day."""

    day: dt.date
    purpose: str
    model: str
    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
