"""Reasons in a language model's words."""

from papertide.app.home import Home
from papertide.core.errors import ModelError
from papertide.core.records.digest import Entry
from papertide.core.records.profile import Profile
from papertide.core.records.progress import SILENT, Progress
from papertide.nlp.llm.model import LanguageModel, UnavailableModelError
from papertide.recommend.ranking.llm_reasons import PAPERS_PER_REQUEST, can_be_reworded, reword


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
