"""One method's episodes: it ranks, the simulated reader chooses, it learns, and all is logged."""

import datetime as dt
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from papertide.bench.methods.base import Brief, Method, Outcome
from papertide.bench.simulation.chooser import bring, choose
from papertide.bench.simulation.logs import Listed, Run, Subsession
from papertide.bench.simulation.package import GAINS, Episode, Package, User
from papertide.bench.simulation.tokens import Tokens
from papertide.bench.simulation.writer import Writer
from papertide.nlp.embedding.vectors import Embeddings
from papertide.recommend.ranking.features import CandidateFeatures

_LABELS = {gain: label for label, gain in GAINS.items()}


@dataclass(slots=True)
class Player:
    package: Package
    log: Run
    kind: type[Method]
    embeddings: Embeddings
    writer: Writer | None = None
    _by_user: dict[str, Method] = field(default_factory=dict)

    def relearn(self, episode: Episode) -> None:
        logged = self.log.episodes[episode.id]
        outcome = self._outcome(logged.ids(), logged.selected(), logged.brought)
        self._method(episode).learn(logged.date, outcome)

    def play(self, episode: Episode, date: dt.date, pool: CandidateFeatures) -> None:
        package, method, writer = self.package, self._method(episode), self.writer
        before, shown = method.snapshot(), method.rank(pool)
        ids = [each.id for each in shown]
        selected, brought = choose(package, episode, ids), bring(package, episode, ids)
        outcome = self._outcome(ids, selected, brought)
        reasons = writer.reasons(method, pool) if writer else {}
        reports = writer.reports(method, episode, outcome.selected) if writer else []
        method.learn(date, outcome)
        after = method.snapshot()
        played = Subsession(
            subsession_id=episode.id,
            date=date,
            user_id=episode.user,
            profile_snapshot=before,
            candidate_pool=Counter(_LABELS[gain] for gain in episode.gains.values()),
            shown_list=tuple(
                Listed(
                    paper_id=each.id,
                    title=package.papers[each.id].title,
                    system_rank=rank,
                    system_score=each.score,
                    system_label=each.tier,
                    oracle_label=_LABELS[episode.gains[each.id]],
                    selected=each.id in selected,
                    why=reasons.get(each.id),
                )
                for rank, each in enumerate(shown, 1)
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
                logged = self.log.episodes.get(episode.id)
                # Asked again, a model might name other directions than the log rests on.
                found = (
                    logged.profile_snapshot.get("directions", {})
                    if logged
                    else self.writer.directions(brief)
                )
                brief = replace(brief, directions=found)
            self._by_user[episode.user] = self.kind(brief, self.embeddings)
        return self._by_user[episode.user]

    def _outcome(
        self, shown: Sequence[str], selected: Sequence[str], brought: Sequence[str]
    ) -> Outcome:
        papers = self.package.papers
        return Outcome(
            selected=[papers[each] for each in selected],
            skipped=[papers[each] for each in shown if each not in selected],
            brought=[papers[each] for each in brought],
        )


def _brief(user: User) -> Brief:
    """The published package spells its topics with hyphens."""
    directions = {
        name if " " in name else name.replace("-", " "): w
        for name, w in user.seed_directions.items()
    }
    about = "" if directions else user.description or ""
    return Brief(about, directions=directions, keywords=user.must_read_keywords)
