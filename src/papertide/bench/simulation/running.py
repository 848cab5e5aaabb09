"""Playing methods or language models through a package, day by day."""

import datetime as dt
import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import fmean
from typing import Any
from urllib.parse import quote, unquote

from papertide.app.digests import reworded
from papertide.app.home import Home
from papertide.bench.measures import ratio
from papertide.bench.methods import METHODS
from papertide.bench.methods.base import Brief, Method, Reaction
from papertide.bench.methods.ours import Papertide, first_profile
from papertide.bench.simulation.metrics import (
    Metrics,
    ReportRow,
    evaluate,
    report_scores,
    with_drift_scores,
)
from papertide.bench.simulation.package import GAINS, Episode, Package, User, bring, choose
from papertide.bench.simulation.run_log import MARKER, RunLog, ShownPaper, Subsession, Tokens
from papertide.bench.stream import Stream
from papertide.core.errors import InputError, ModelError
from papertide.core.files import read_text
from papertide.core.progress import Progress
from papertide.core.records.paper import Paper
from papertide.core.records.report import OWN_REMARKS, Report
from papertide.nlp.embedding import Embeddings
from papertide.nlp.llm.chat import ChatModel
from papertide.recommend.ranking.features import CandidateFeatures
from papertide.reports.build import ReportContext, write_report
from papertide.reports.render import to_payload
from papertide.reports.render.markdown import to_markdown
from papertide.reports.sections import EXTRACTED

NO_MODEL = "none"
_SCORES = ("RecommendationScore", "ReportAutoScore", "ModelAutoScore", "generated_share")
_LABELS = {gain: label for label, gain in GAINS.items()}


@dataclass(frozen=True, slots=True)
class EpisodeWriter:
    """Writes an episode's reports, and does all else that a language model would do."""

    home: Home
    model: ChatModel | None = None
    writes_reports: bool = False
    is_backbone: bool = False
    """It also reads each user's description, and words the reasons."""

    @property
    def setup(self) -> list[str]:
        """What must stay the same for a run to be resumed."""
        name = self.model.name if self.model else NO_MODEL
        return ["reports", name] if self.writes_reports else []

    def directions(self, given: Brief) -> dict[str, float]:
        """A backbone gets the user's directions as a sentence, and must find them again."""
        about = given.about or f"I work on {', '.join(given.directions)}."
        found = first_profile(Brief(about), self.home.embeddings, self.model).directions
        return {direction.statement: direction.weight for direction in found}

    def reasons(self, method: Method, pool: CandidateFeatures) -> dict[str, str]:
        if not (self.is_backbone and self.model and isinstance(method, Papertide)):
            return {}
        entries = reworded(self.model, method.profile, method.ranking(pool).entries())
        return {entry.paper.id: entry.why for entry in entries}

    def reports(self, method: Method, episode: Episode, papers: Sequence[Paper]) -> list[ReportRow]:
        """A method that keeps no profile has its reports written for the first one."""
        if not (self.writes_reports and papers):
            return []
        embeddings = self.home.embeddings
        if isinstance(method, Papertide):
            context = ReportContext(method.profile, method.papers)
        else:
            context = ReportContext(first_profile(method.brief, embeddings))
        written = (
            write_report(paper, None, context, embeddings, self.model, sections=EXTRACTED)
            for paper in papers
        )
        return [_published(report, episode) for report in written]

    def spent(self) -> Tokens:
        """Since it was last asked. An episode with a failed call must not be logged as played."""
        tokens = Tokens.of(self.home.take_spent())
        if self.model and tokens.failed_calls:
            raise ModelError(f"{self.model.last_failure} The same command resumes the run.")
        return tokens


@dataclass(slots=True)
class Player:
    """One method's episodes: it ranks, the simulated reader chooses, it learns, all is logged."""

    package: Package
    log: RunLog
    kind: type[Method]
    embeddings: Embeddings
    writer: EpisodeWriter | None = None
    _by_user: dict[str, Method] = field(default_factory=dict)

    def relearn(self, episode: Episode) -> None:
        logged = self.log.episodes[episode.id]
        reaction = Reaction.of(self.package.papers, logged.ids(), logged.selected(), logged.brought)
        self._method(episode).learn(logged.date, reaction)

    def play(self, episode: Episode, date: dt.date, pool: CandidateFeatures) -> None:
        package, method, writer = self.package, self._method(episode), self.writer
        before, shown = method.snapshot(), method.rank(pool)
        ids = [paper.id for paper in shown]
        selected, brought = choose(package, episode, ids), bring(package, episode, ids)
        reaction = Reaction.of(package.papers, ids, selected, brought)
        reasons = writer.reasons(method, pool) if writer else {}
        reports = writer.reports(method, episode, reaction.selected) if writer else []
        method.learn(date, reaction)
        after = method.snapshot()
        played = Subsession(
            subsession_id=episode.id,
            date=date,
            user_id=episode.user,
            profile_snapshot=before,
            candidate_pool=Counter(_LABELS[gain] for gain in episode.gains.values()),
            shown_list=tuple(
                ShownPaper(
                    paper_id=paper.id,
                    title=package.papers[paper.id].title,
                    system_rank=rank,
                    system_score=paper.score,
                    system_label=paper.tier,
                    oracle_label=_LABELS[episode.gains[paper.id]],
                    selected=paper.id in selected,
                    why=reasons.get(paper.id),
                )
                for rank, paper in enumerate(shown, 1)
            ),
            brought=tuple(brought),
            drift_state=before.get("drift_state"),
            reading_signal_state=before.get("reading_signals", {}),
            drift_state_after=after.get("drift_state"),
            drift_anchor_after=after.get("drift_anchor"),
            reports=tuple(reports),
            tokens=writer.spent() if writer else Tokens(),
        )
        self.log.append(played)

    def _method(self, episode: Episode) -> Method:
        if episode.user not in self._by_user:
            brief = _brief(self.package.users[episode.user])
            if self.writer and self.writer.is_backbone:
                # Asked again, a model might name other directions than the log rests on.
                if logged := self.log.episodes.get(episode.id):
                    found = logged.profile_snapshot.get("directions", {})
                else:
                    found = self.writer.directions(brief)
                brief = replace(brief, directions=found)
            self._by_user[episode.user] = self.kind(brief, self.embeddings)
        return self._by_user[episode.user]


def run(
    package: Package,
    methods: Sequence[str],
    out: Path,
    embeddings: Embeddings,
    progress: Progress,
    writer: EpisodeWriter | None = None,
) -> dict[str, Metrics]:
    """Episodes already in a method's log are not ranked again: it only relearns them."""
    mark = " ".join([package.mark, *(writer.setup if writer else ())])
    players = [
        Player(package, RunLog.resume(out / name, mark), METHODS[name], embeddings, writer)
        for name in methods
    ]
    _play(package, players, progress)
    return with_drift_scores({one.log.method: _finish(package, one.log) for one in players})


def compare_models(
    package: Package, names: Sequence[str], out: Path, home: Home
) -> dict[str, dict[str, Any]]:
    """The paper's comparison of language models: our ranker on one package, with each in turn.

    There is a row for each, best first, and for those that were played into `out` before.
    """
    mark = _mark(package, home)
    logs = {name: RunLog.resume(out / _folder(name), mark) for name in names}
    for name, log in logs.items():
        # Replies from the cache would hide what a model costs.
        model = None if name == NO_MODEL else home.open_model(name, cached=False)
        writer = EpisodeWriter(home, model, writes_reports=True, is_backbone=True)
        home.progress.notice(f"Playing {name}.")
        try:
            _play(
                package, [Player(package, log, Papertide, home.embeddings, writer)], home.progress
            )
        except ModelError as error:
            home.progress.notice(f"{name} is incomplete. {error}")
    for marker in sorted(out.glob(f"*/{MARKER}")):
        name = unquote(marker.parent.name)
        if name not in logs and read_text(marker).strip() == mark:
            logs[name] = RunLog.resume(marker.parent, mark)
    return _ranked({name: _row(package, log) for name, log in logs.items()})


def _play(package: Package, players: Sequence[Player], progress: Progress) -> None:
    by_date = _episodes_by_date(package)
    listed = {date: {id for one in day for id in one.gains} for date, day in by_date.items()}
    stream = Stream({date: [package.papers[id] for id in ids] for date, ids in listed.items()})
    unfinished = [player for player in players if len(player.log.episodes) < len(package.episodes)]
    for date in progress.track(stream.dates if unfinished else [], "Playing days", len(by_date)):
        pools: dict[frozenset[str], CandidateFeatures] = {}
        for episode in by_date[date]:
            for player in unfinished:
                if episode.id in player.log.episodes:
                    player.relearn(episode)
                    continue
                ids = frozenset(episode.gains)
                if ids not in pools:  # Users mostly share a day's pool; only the last is kept.
                    pools = {ids: stream.pool(date, ids)}
                player.play(episode, date, pools[ids])


def _finish(package: Package, done: RunLog) -> Metrics:
    metrics = evaluate(package, done.predictions())
    metrics["selections_a_day"] = fmean(len(one.selected()) for one in done.episodes.values())
    metrics |= report_scores(metrics["RecommendationScore"], done.reports())
    done.finish(metrics)
    return metrics


def _episodes_by_date(package: Package) -> dict[dt.date, list[Episode]]:
    by_date = defaultdict(list)
    for episode in package.episodes.values():
        if episode.date is None or episode.user not in package.users:
            raise InputError(
                f"The episode {episode.id!r} is not USER::DATE for a user of the package."
            )
        if absent := episode.gains.keys() - package.papers.keys():
            raise InputError(f"{episode.id} holds paper {min(absent)}, which papers.jsonl lacks.")
        by_date[episode.date].append(episode)
    return by_date


def _brief(user: User) -> Brief:
    """The published package spells its topics with hyphens."""
    directions = {
        name if " " in name else name.replace("-", " "): weight
        for name, weight in user.seed_directions.items()
    }
    about = "" if directions else user.description or ""
    return Brief(about, directions=directions, keywords=user.must_read_keywords)


def _published(report: Report, episode: Episode) -> ReportRow:
    """Raters read the content, so it tells nothing of who wrote it."""
    payload = to_payload(report)
    blind = to_markdown(report.replace(model="", notes=(), next_actions=()))
    claims = [claim for name in report.claims.keys() - OWN_REMARKS for claim in report.claims[name]]
    return ReportRow(
        episode_id=episode.id,
        paper_id=report.paper.id,
        date=str(episode.date),
        user_id=episode.user,
        title=report.paper.title,
        analysis_source=report.basis,
        report_content=blind.partition("\n---\n")[2],
        report_payload=payload | {"retrieved_evidence": payload["evidence"]},
        generated_share=ratio(sum(claim.generated for claim in claims), len(claims)),
    )


def _mark(package: Package, home: Home) -> str:
    """Names all that a comparison of models holds fixed."""
    home.embeddings.vectors(["An embedder that fails here is not named."])
    episodes = hashlib.sha256(" ".join(package.episodes).encode()).hexdigest()[:8]
    return f"{package.mark} backbones {episodes} {home.embeddings.model}".strip()


def _folder(name: str) -> str:
    """Models have names such as `org/model:8b`."""
    if not name.strip(". ") or len(folder := quote(name, safe="")) > 200:
        raise InputError(f"{name!r:.60} cannot be the name of a model.")
    return folder


def _row(package: Package, log: RunLog) -> dict[str, Any]:
    is_complete = len(log.episodes) == len(package.episodes)
    metrics = _finish(package, log) if is_complete else {}
    tokens = Tokens.total(episode.tokens for episode in log.episodes.values())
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
    return dict(sorted(rows.items(), key=lambda named: named[1]["rank"] or len(rows) + 1))
