"""What a typed reply asks for."""

from collections.abc import Callable, Sequence

from papertide.daily.home import Home
from papertide.profiling.replies import read_reply
from papertide.records.events import Feedback
from papertide.records.paper import Paper
from papertide.records.profile import Profile


def understand(
    home: Home, text: str, shown: Sequence[str], profile: Profile, recent: Callable[[], list[Paper]]
) -> tuple[Feedback, list[str]]:
    """The event, and the clauses that were not understood."""
    return read_reply(text, shown, profile, recent)
