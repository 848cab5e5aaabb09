"""Reasons in a language model's words."""

from papertide.daily.home import Home
from papertide.errors import ModelError
from papertide.providers.language import LanguageModel, UnavailableModelError
from papertide.recommending.rewording import PAPERS_PER_REQUEST, can_be_reworded, reword
from papertide.records.digest import Entry
from papertide.records.profile import Profile
from papertide.records.progress import SILENT, Progress


def worded(home: Home, profile: Profile, entries: list[Entry]) -> list[Entry]:
    model = home.language_model
    return reworded(model, profile, entries, home.progress) if model else entries


def reworded(
    model: LanguageModel, profile: Profile, entries: list[Entry], progress: Progress = SILENT
) -> list[Entry]:
    """An entry keeps its plain reason unless the model's is founded on its paper and profile."""
    wanted = list(filter(can_be_reworded, entries))
    starts = range(0, len(wanted), PAPERS_PER_REQUEST)
    done: dict[str, Entry] = {}
    cause = f"What {model.name} wrote for them did not pass the checks."
    for start in progress.track(starts, "Wording reasons", len(starts)):
        try:
            batch = wanted[start : start + PAPERS_PER_REQUEST]
            done |= {entry.paper.id: entry for entry in reword(model, profile, batch)}
        except ModelError as error:
            cause = str(error)
            if isinstance(error, UnavailableModelError):
                break
    if plain := len(wanted) - len(done):
        progress.notice(f"Plain reasons for {plain} of {len(wanted)} papers. {cause}")
    return [done.get(entry.paper.id, entry) for entry in entries]
