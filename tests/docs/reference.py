"""Writes docs/commands.md from the commands' own help. `make docs` runs it."""

import re
from pathlib import Path

from release.surface import every_command

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "docs/commands.md"
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
OPENING = """\
# Commands

`make docs` writes this page from the commands' own help. Two options are left out below:

- `--json` prints one JSON value. Progress and notices go to standard error.
- `--reader NAME` chooses among the readers who share a home.
"""
_COMMON = {"--json", "--reader"}
_TYPE = re.compile(r" <(?:list\[\w+\]|str|path)>$")


def page():
    sections = [_section(name, command) for name, command in every_command() if " " in name]
    return "\n".join([OPENING, *sections])


def _section(name, command):
    context = command.context_class(command)
    pieces = (each for each in command.collect_usage_pieces(context) if each != "[OPTIONS]")
    usage = name if hasattr(command, "commands") else " ".join([name, *pieces])
    lines = [f"{'#' * len(name.split())} `{usage}`", ""]
    lines += map(_paragraph, command.help.split("\n\n"))
    own = (each for each in command.params if not _COMMON & set(each.opts))
    records = filter(None, (each.get_help_record(context) for each in own))
    lines += [f"- `{_TYPE.sub('', shown)}`: {' '.join(text.split())}" for shown, text in records]
    return "\n".join(lines).rstrip() + "\n"


def _paragraph(text):
    return f"```text{text[1:]}\n```\n" if text.startswith("\b") else " ".join(text.split()) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
