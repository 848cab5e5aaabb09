"""A paper's research question and method, in a model's words."""

import re

from pydantic import BaseModel, Field

from papertide.core.errors import ModelError
from papertide.core.records.document import Document
from papertide.core.text import tidy
from papertide.nlp.llm.grounding import unfounded
from papertide.nlp.llm.model import LanguageModel

_INSTRUCTIONS = """\
You get parts of one research paper. Write two short entries for a catalogue of papers. Keep to \
the paper's own terms, and give no name or number that it does not give. If these parts do not \
tell, leave the entry empty."""
_OPENING_LENGTH, _METHOD_LENGTH = 2_500, 6_000
_FRAMING = re.compile(r"introduct|motivat|overview", re.IGNORECASE)
_NOT_METHOD = re.compile(
    r"related|prior|previous|literature|background|result|discuss|conclu|summary|limitation"
    r"|acknowledg|reference|appendix",
    re.IGNORECASE,
)


class Summary(BaseModel):
    research_question: str = Field(
        default="", description="What it sets out to learn or solve, and why. Up to 3 sentences."
    )
    method: str = Field(
        default="", description="How it goes about that, without the findings. Up to 4 sentences."
    )


def summarise(model: LanguageModel, document: Document) -> Summary:
    """An entry that is not founded on the paper stays empty; with neither, it is a ModelError."""
    material = _material(document)
    reply = model.ask("summaries", _INSTRUCTIONS, material, Summary, max_tokens=350)
    said = {name: tidy(text) for name, text in reply}
    faults = {name: unfounded(text, material) for name, text in said.items()}
    if all(faults.values()):
        raise ModelError(f"The summary by {model.name} {faults['research_question']}.")
    return Summary(**{name: text for name, text in said.items() if not faults[name]})


def _material(document: Document) -> str:
    """The opening, then the sections between it and the results, whatever they are called."""
    opening: list[str] = []
    method: list[str] = []
    for paragraph in document.paragraphs:
        title = "".join(each.title for each in document.lineage(paragraph.section)[:1])
        if _FRAMING.search(title) or not title:
            opening.append(paragraph.text)
        elif not _NOT_METHOD.search(title):
            method.append(paragraph.text)
    parts = {
        "TITLE": document.title,
        "ABSTRACT": document.abstract,
        "OPENING": " ".join(opening)[: _OPENING_LENGTH + (not method) * _METHOD_LENGTH],
        "BODY": " ".join(method)[:_METHOD_LENGTH],
    }
    return "\n".join(f"{name}: {text}" for name, text in parts.items() if text)
