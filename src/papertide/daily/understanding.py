"""What a typed reply asks for."""

from collections.abc import Callable, Sequence

from papertide.daily.home import Home
from papertide.errors import ModelError
from papertide.profiling.paraphrase import paraphrase
from papertide.profiling.replies import Paraphrase, read_reply
from papertide.records.events import Feedback
from papertide.records.paper import Paper
from papertide.records.profile import Profile


def understand(
    home: Home, text: str, shown: Sequence[str], profile: Profile, recent: Callable[[], list[Paper]]
) -> tuple[Feedback, list[str]]:
    """The event, and the clauses that were not understood."""

    def by_model(clauses: Sequence[str]) -> list[Paraphrase]:
        if home.language_model is None:
            return []
        papers = home.papers(shown)
        try:
            return list(paraphrase(home.language_model, clauses, [papers[each] for each in shown]))
        except ModelError as error:
            home.progress.notice(f"Read without the language model. {error}")
            return []

    return read_reply(text, shown, profile, recent, by_model)
