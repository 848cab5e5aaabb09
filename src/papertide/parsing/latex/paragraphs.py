"""Passages become paragraphs. Authors leave blank lines around formulas and between items."""

import re
from collections.abc import Iterator
from dataclasses import replace

from papertide.core.records.document import Paragraph
from papertide.parsing.latex.flow import Passage
from papertide.parsing.latex.prose import Renderer
from papertide.parsing.latex.stream import Expanded

_FINISHED = re.compile(r"[.?!][”’\")\]]*$|\.\s*(?:\\end\{\w+\}\s*)*\$$")
_ONLY_FORMULA = re.compile(r"\$[^$]*\$\W*")
_CONTINUATION = re.compile(r"(?:\(\w{1,4}\) )?(?:[a-z]|\$|[,.;:)])")
_LONGEST_TO_EXTEND = 4000
_HAS_CONTENT = re.compile(r"\w")


def read_paragraphs(
    passages: list[Passage], expanded: Expanded, renderer: Renderer
) -> list[Paragraph]:
    paragraphs: list[Paragraph] = []
    last = -1
    for passage, paragraph in _rendered(passages, expanded, renderer):
        if paragraph.kind != "prose":
            paragraphs.append(paragraph)
        elif last >= 0 and _continues(paragraphs[last], paragraph, passage.is_item):
            paragraphs[last] = _joined(paragraphs[last], paragraph)
        else:
            last = len(paragraphs)
            paragraphs.append(paragraph)
    return paragraphs


def _rendered(
    passages: list[Passage], expanded: Expanded, renderer: Renderer
) -> Iterator[tuple[Passage, Paragraph]]:
    for passage in passages:
        unknown = renderer.unknown.total()
        prose = renderer.prose(passage.latex(expanded.text))
        # A word or two alone, in a command that is not known, is a package's setting.
        is_setting = renderer.unknown.total() > unknown and prose.text.count(" ") < 2
        if prose.mentions or (_HAS_CONTENT.search(prose.text) and not is_setting):
            source = "\n".join(expanded.source(*span) for span in passage.spans)
            yield (
                passage,
                Paragraph(prose.text, passage.section, prose.mentions, source, passage.kind),
            )


def _continues(before: Paragraph, paragraph: Paragraph, is_item: bool) -> bool:
    if before.section != paragraph.section or len(before.text) > _LONGEST_TO_EXTEND:
        return False
    if _ONLY_FORMULA.fullmatch(paragraph.text):
        return True
    if _FINISHED.search(before.text[-80:]):
        return False
    is_fragment = (
        is_item and not _FINISHED.search(paragraph.text[-80:]) and len(paragraph.text) < 80
    )
    return is_fragment or bool(_CONTINUATION.match(paragraph.text))


def _joined(first: Paragraph, second: Paragraph) -> Paragraph:
    shift = len(first.text) + 1
    moved = (replace(m, start=m.start + shift, end=m.end + shift) for m in second.mentions)
    return replace(
        first,
        text=f"{first.text} {second.text}",
        mentions=(*first.mentions, *moved),
        latex=f"{first.latex}\n\n{second.latex}",
    )
