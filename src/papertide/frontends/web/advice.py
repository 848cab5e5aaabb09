"""A message as a page words it.

A message names its cause first. Its advice follows in a clause of its own, worded for the terminal,
with a command in backticks or an option. Messages are stored and joined as plain text, so it is the
page that puts its own advice in that place.
"""

import re

_COMMAND = re.compile(
    r"`papertide ([^`]*)`|(pip install|POST /api/\w+)|(?<![^\s(`])(--[a-z][a-z-]*)"
)
_QUOTED = re.compile(r"“[^”]*”|`[^`]*`")
_SENTENCE = re.compile(r"\S.*?(?:[.!?](?=\s)|$)", re.DOTALL)
_CLAUSE_END = re.compile(r"; |: |, (?:and|or|so|then) ")

_ADD_TO_PROFILE = "The Profile page takes interests, papers, categories, journals and feeds."
_ON_A_PAGE = {
    "init": _ADD_TO_PROFILE,
    "--about": _ADD_TO_PROFILE,
    "categories": _ADD_TO_PROFILE,
    "profile": "You can change that on the Profile page.",
    "digest": "The Today page makes your digest.",
    "undo": "Undo takes your answers back.",
    "read": "The Library page reads a paper by its id, link or PDF.",
    "zotero connect": "The Zotero page, under Library, connects it.",
    "zotero choose": "You can choose one on the Zotero page.",
    "zotero sync": "The Zotero page, under Library, syncs at once.",
    "doctor": "The Status page may show the cause.",
    "--reader": "The foot of each page switches between readers.",
    "config": "Whoever runs this server can change that in its settings.",
    "pip install": "Whoever runs this server can install it.",
    "POST /api/report": "The paper’s page writes one.",
}
"""By a command's first word. Advice that no page can follow is left out."""


def for_a_page(message: str) -> str:
    """The message with the page's advice in place of the terminal's."""
    masked = _QUOTED.sub(lambda quoted: re.sub(r"[.!?;:,]", "_", quoted[0]), message)
    masked = re.sub(r"“[^”]*”", lambda quoted: "_" * len(quoted[0]), masked)
    if not _COMMAND.search(masked):
        return message
    kept: list[str] = []
    for sentence in _SENTENCE.finditer(masked):
        start, end = sentence.span()
        commands = list(_COMMAND.finditer(masked, start, end))
        if not commands:
            kept.append(message[start:end])
            continue
        if clauses := list(_CLAUSE_END.finditer(masked, start, commands[0].start())):
            kept.append(message[start : clauses[-1].start()] + ".")
        known = (_ON_A_PAGE.get(command[1] or command[2]) for command in commands)
        advice = next(filter(None, known), "")
        if advice and advice not in kept:
            kept.append(advice)
    return " ".join(kept) or message
