"""A profile as a file that another home can take: with the papers that it rests on."""

from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from papertide.app.home import Home
from papertide.core.errors import InputError
from papertide.core.files import read_text
from papertide.core.records.base import Record, first_fault
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Profile
from papertide.core.text import tidy
from papertide.recommend.profile.edits import checked_profile
from papertide.store import papers


class ProfileFile(Record):
    format: Literal["papertide-profile-1"] = "papertide-profile-1"
    profile: Profile
    papers: tuple[Paper, ...] = ()


def export_profile(home: Home, profile: Profile) -> str:
    found = home.papers(profile.paper_ids())
    file = ProfileFile(profile=profile, papers=tuple(found[each] for each in sorted(found)))
    return file.model_dump_json(indent=2) + "\n"


def import_profile(home: Home, path: Path) -> Profile:
    from papertide.core.json_files import parse_quoting

    if not (text := read_text(path)).strip():
        raise InputError(f"{path} is empty.")
    try:
        file = ProfileFile.model_validate(parse_quoting(text))
    except ValidationError as error:
        raise InputError(f"{path} is not an exported profile: {first_fault(error)}.") from error
    except InputError as error:
        raise InputError(f"{path} is not an exported profile: {error}.") from error
    try:
        profile = checked_profile(file.profile)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    with home.database.writing() as connection:
        # The profile refers to its papers by these very ids, so they are not merged with others.
        papers.put(connection, [_printable(paper) for paper in file.papers], by_id_only=True)
        wanted = file.profile.paper_ids()
        if absent := wanted - set(papers.get(connection, wanted)):
            raise InputError(
                f"{path} refers to papers that it does not hold, such as {min(absent)}."
            )
    return profile


def _printable(paper: Paper) -> Paper:
    """A file from elsewhere may describe a paper, but not outrank what a source says of it."""
    return Paper(
        paper.id,
        tidy(paper.title),
        tidy(paper.abstract),
        tuple(map(tidy, paper.authors)),
        tuple(map(tidy, paper.categories)),
        paper.date,
        source="library",
    )
