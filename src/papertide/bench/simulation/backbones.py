"""The paper's comparison of language models: one ranker, one package, and each model in turn."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from papertide.app.home import Home
from papertide.bench.methods.ours import Papertide
from papertide.bench.simulation.logs import MARKER, Run
from papertide.bench.simulation.package import Package
from papertide.bench.simulation.player import Player
from papertide.bench.simulation.running import finish, play
from papertide.bench.simulation.tokens import Tokens
from papertide.bench.simulation.writer import Writer
from papertide.core.errors import InputError, ModelError
from papertide.core.files import read_text

NO_MODEL = "none"
_SCORES = ("RecommendationScore", "ReportAutoScore", "ModelAutoScore", "generated_share")


def compare(
    package: Package, names: Sequence[str], out: Path, home: Home
) -> dict[str, dict[str, Any]]:
    """A row for each model, best first; also for those that were played into `out` before."""
    mark = _mark(package, home)
    logs = {name: Run.resume(out / _folder(name), mark) for name in names}
    for name, log in logs.items():
        # Replies from the cache would hide what a model costs.
        model = None if name == NO_MODEL else home.open_model(name, cached=False)
        writer = Writer(home, model, writes_reports=True, is_backbone=True)
        home.progress.notice(f"Playing {name}.")
        try:
            play(package, [Player(package, log, Papertide, home.embeddings, writer)], home.progress)
        except ModelError as error:
            home.progress.notice(f"{name} is incomplete. {error}")
    for marker in sorted(out.glob(f"*/{MARKER}")):
        name = unquote(marker.parent.name)
        if name not in logs and read_text(marker).strip() == mark:
            logs[name] = Run.resume(marker.parent, mark)
    return _ranked({name: _row(package, log) for name, log in logs.items()})


def _mark(package: Package, home: Home) -> str:
    """All that is held fixed."""
    home.embeddings.vectors(["An embedder that fails here is not named."])
    episodes = hashlib.sha256(" ".join(package.episodes).encode()).hexdigest()[:8]
    return f"{package.mark} backbones {episodes} {home.embeddings.model}".strip()


def _folder(name: str) -> str:
    """Models have names such as `org/model:8b`."""
    if not name.strip(". ") or len(folder := quote(name, safe="")) > 200:
        raise InputError(f"{name!r:.60} cannot be the name of a model.")
    return folder


def _row(package: Package, log: Run) -> dict[str, Any]:
    is_complete = len(log.episodes) == len(package.episodes)
    metrics = finish(package, log) if is_complete else {}
    tokens = Tokens.total(each.tokens for each in log.episodes.values())
    return {
        "rank": None,
        "status": "complete" if is_complete else "incomplete",
        "episodes": len(log.episodes),
        **{name: metrics.get(name) for name in _SCORES},
        "parsed_share": tokens.parsed_replies / tokens.llm_calls if tokens.llm_calls else None,
        "llm_calls": tokens.llm_calls,
        "llm_tokens": tokens.llm_tokens,
        "embedding_tokens": tokens.embedding_tokens,
    }


def _ranked(rows: dict[str, dict[str, Any]]) -> dict[str, dict[str, Any]]:
    """Equal scores share a rank."""
    scored = [row for row in rows.values() if row["ModelAutoScore"] is not None]
    for row in scored:
        row["rank"] = 1 + sum(other["ModelAutoScore"] > row["ModelAutoScore"] for other in scored)
    return dict(sorted(rows.items(), key=lambda each: each[1]["rank"] or len(rows) + 1))
