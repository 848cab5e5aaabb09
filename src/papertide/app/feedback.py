"""What a typed reply asks for."""

from collections.abc import Callable, Sequence

from papertide.app.home import Home
from papertide.core.errors import ModelError
from papertide.core.records.events import Feedback
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Profile
from papertide.recommend.commands.parse import Paraphrase, paraphrase, read_reply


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
