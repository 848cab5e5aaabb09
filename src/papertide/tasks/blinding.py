"""Removing from a submission what gives its decision away: names, links, camera-ready wording.

The same is removed from every paper, so that what is missing says nothing either.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from papertide.core.records.graph import Figure, Paragraph, Review, Section, Table, Version
from papertide.core.sentences import sentences

_RUNNING_HEAD = re.compile(
    r"\(?(?:published|accepted|under review) as a (?:conference|workshop) paper at \w+ \d{4}\)?"
    r"|\**anonymous authors?(?:\(s\))?\**|paper under double-blind review",
    re.IGNORECASE,
)
_VENUES = "iclr|icml|neurips|nips|emnlp"
# Matched against lower case, which is several times quicker than ignoring case.
_GIVEAWAY = re.compile(
    r"https?:|www\.|github|gitlab|bitbucket|huggingface\.co|4open\.science|\\(?:url|href)\b"
    r"|@[\w.-]+\.[a-z]{2,}|camera.ready|project (?:page|website)|anonymi[sz]ed (?:link|url|repo)"
    r"|(?:code|codebase|implementation)s?\b.{0,60}\b(?:available|released?|open.sourced?|found at)"
    r"|(?:release|open.source|publish)\b.{0,40}\b(?:code|implementation)"
    r"|(?:accepted|published|to appear|presented) (?:at|to|in|by|for|as)\b.{0,40}"
    rf"(?:{_VENUES}|conference|proceedings|publication|oral|spotlight|poster)"
    r"|(?:upon|after) (?:acceptance|publication)|double.blind|anonymous (?:review|referee)"
    r"|we thank|like to thank|(?:work|research) (?:was|is) (?:\w+ )?(?:supported|funded)"
    r"|equal contribution|contributed equally|corresponding author|correspondence to|work done"
)
_DOUBTFUL_END = re.compile(r"(?:\b[A-ZÀ-Þ][a-z]{0,3}\.|[.?!][\"”’)]+)$")
"""A stop inside quotes or brackets, or after what may be a title or an initial: "Rev.", "Yu."."""
_BACK_MATTER = re.compile(
    r"\W*(?:\w{1,2}[\d.]*\s+)?(?:acknowledge?ments?\b.*|references|bibliography|funding\b.*"
    r"|authors?'? contributions?|(?:code|data)\b.* availability.*)\W*",
    re.IGNORECASE,
)
_AFTERWORD = re.compile(
    r"^\W*(?:(?:update|edit|addendum|revision)d?\s*(?:[:(\]*=-]|after|post|$)"
    r"|(?:\w+ ){0,2}(?:post|after|following)[ -](?:\w+'?s?'? ){0,3}"
    r"(?:rebuttal|response|discussion|revision|feedback))",
    re.IGNORECASE | re.MULTILINE,
)


def is_back_matter(heading: str) -> bool:
    return bool(_BACK_MATTER.fullmatch(heading))


def blind(text: str, names: Sequence[str]) -> str:
    """Without running heads, or any sentence that gives something away or names an author.

    Where the end of such a sentence is doubtful, the next goes too: no list has all abbreviations.
    """
    full_names = [name.lower() for name in names if " " in name]

    def gives_away(part: str) -> bool:
        lower = part.lower()
        return bool(_GIVEAWAY.search(lower)) or any(name in lower for name in full_names)

    text = _RUNNING_HEAD.sub("", text).strip()
    if not gives_away(text):
        return text
    kept, runs_on = [], False
    for sentence in sentences(text):
        if runs_on or gives_away(sentence):
            runs_on = bool(_DOUBTFUL_END.search(sentence))
        else:
            kept.append(sentence)
    return " ".join(kept)


def blind_version(version: Version, names: Sequence[str]) -> Version:
    title, abstract = _RUNNING_HEAD.sub("", version.title).strip(), blind(version.abstract, names)
    return replace(version, title=title, abstract=abstract, byline=(), affiliations=())


def blind_caption(row: Any, names: Sequence[str]) -> Any:
    if isinstance(row, Figure):
        row = replace(row, description=blind(row.description, names))
    if isinstance(row, Figure | Table):
        row = replace(row, caption=blind(row.caption, names))
    return row


def blind_paragraphs(
    paragraphs: Sequence[Paragraph],
    sections: Sequence[Section],
    version: Version,
    names: Sequence[str],
) -> list[Paragraph]:
    """Drops the back matter and, outside LaTeX, the title and byline before the first heading."""
    titles: dict[str | None, str] = {section.id: section.title for section in sections}
    headings = [row.heading or titles.get(row.section_id, "") for row in paragraphs]
    first = next((index for index, heading in enumerate(headings) if heading), 0)
    start = 0 if version.format == "latex" else first
    return [
        row if text == row.text else replace(row, text=text, mentions=(), equations=())
        for row, heading in zip(paragraphs[start:], headings[start:], strict=True)
        if not is_back_matter(heading) and (text := blind(row.text, names))
    ]


def without_afterword(note: Review) -> Review:
    """A review without what was added after the authors answered.

    At the end, an addition runs to the end; at the start, it is the first paragraph.
    """
    if note.kind != "review":
        return note
    text = note.text
    while found := _AFTERWORD.search(text):
        before, rest = text[: found.start()], text[found.end() :]
        is_at_end = len(before) > len(text) / 4
        text = before if is_at_end else before + rest.lstrip("\n").partition("\n\n")[2]
    return replace(note, text=text.strip()) if text != note.text else note
