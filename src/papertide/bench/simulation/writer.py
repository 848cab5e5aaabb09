"""The part of an episode that is text: reports, and all else that a language model would do."""

from collections.abc import Sequence
from dataclasses import dataclass

from papertide.app.digests import reworded
from papertide.app.home import Home
from papertide.bench.measures import ratio
from papertide.bench.methods.base import Brief, Method
from papertide.bench.methods.ours import Papertide, first_profile
from papertide.bench.simulation.package import Episode
from papertide.bench.simulation.reports import Report
from papertide.bench.simulation.tokens import Tokens
from papertide.core.errors import ModelError
from papertide.core.records.paper import Paper
from papertide.core.records.report import Report as ReadingReport
from papertide.nlp.llm.chat import ChatModel
from papertide.recommend.ranking.features import CandidateFeatures
from papertide.reports.build import OWN_REMARKS, ReportContext, write_report
from papertide.reports.render.markdown import to_markdown
from papertide.reports.render.payload import to_payload


@dataclass(frozen=True, slots=True)
class Writer:
    home: Home
    model: ChatModel | None = None
    writes_reports: bool = False
    is_backbone: bool = False
    """It also reads each user's description, and words the reasons."""

    @property
    def setup(self) -> list[str]:
        """What must stay the same for a run to be resumed."""
        return ["reports", self.model.name if self.model else "none"] * self.writes_reports

    def directions(self, given: Brief) -> dict[str, float]:
        """A backbone gets the user's directions as a sentence, and must find them again."""
        about = given.about or f"I work on {', '.join(given.directions)}."
        found = first_profile(Brief(about), self.home.embeddings, self.model).directions
        return {each.statement: each.weight for each in found}

    def reasons(self, method: Method, pool: CandidateFeatures) -> dict[str, str]:
        if not (self.is_backbone and self.model and isinstance(method, Papertide)):
            return {}
        entries = reworded(self.model, method.profile, method.ranking(pool).entries())
        return {each.paper.id: each.why for each in entries}

    def reports(self, method: Method, episode: Episode, papers: Sequence[Paper]) -> list[Report]:
        """A method that keeps no profile has its reports written for the first one."""
        if not (self.writes_reports and papers):
            return []
        embeddings = self.home.embeddings
        if isinstance(method, Papertide):
            audience = ReportContext(method.profile, method.papers)
        else:
            audience = ReportContext(first_profile(method.brief, embeddings))
        written = (write_report(paper, None, audience, embeddings, self.model) for paper in papers)
        return [_published(each, episode) for each in written]

    def spent(self) -> Tokens:
        """Since it was last asked. An episode with a failed call must not be logged as played."""
        tokens = Tokens.of(self.home.take_spent())
        if self.model and tokens.failed_calls:
            raise ModelError(f"{self.model.last_failure} The same command resumes the run.")
        return tokens


def _published(report: ReadingReport, episode: Episode) -> Report:
    """Raters read the content, so it tells nothing of who wrote it."""
    payload = to_payload(report)
    blind = to_markdown(report.replace(model="", notes=(), next_actions=()))
    claims = [c for name, each in report.claims.items() if name not in OWN_REMARKS for c in each]
    return Report(
        episode_id=episode.id,
        paper_id=report.paper.id,
        date=str(episode.date),
        user_id=episode.user,
        title=report.paper.title,
        analysis_source=report.basis,
        report_content=blind.partition("\n---\n")[2],
        report_payload=payload | {"retrieved_evidence": payload["evidence"]},
        generated_share=ratio(sum(each.generated for each in claims), len(claims)),
    )
