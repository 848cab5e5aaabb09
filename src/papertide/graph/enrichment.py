"""Filling the generated columns: revision categories, summaries and figure descriptions."""

import re
from collections.abc import Callable, Collection
from functools import partial
from typing import Any, TypeVar

from pydantic import BaseModel, Field

from papertide.core.errors import InputError, ModelError
from papertide.core.records.document import Document
from papertide.core.records.graph import Figure, Revision, Version
from papertide.core.records.ingest import IngestResult
from papertide.core.text import counted, tidy
from papertide.graph import revision_categories
from papertide.graph.document_rows import read_document
from papertide.graph.figure_images import FigureImages
from papertide.graph.graph_view import GraphHost
from papertide.nlp.llm import LanguageModel, UnavailableModelError
from papertide.nlp.llm.grounding import malformed, unfounded
from papertide.store.graph import queries, writing

R = TypeVar("R", Figure, Revision, Version)
Values = dict[str, Any]

_PARTS = ("revisions", "summaries", "figures")
_RULES = "rules"
"""In `generated_by`, for categories that no model chose."""


_FIGURE_INSTRUCTIONS = """\
The pictures are one figure of a research paper, and the material is its caption. Describe the \
figure for someone who cannot see it: what kind it is, what its axes or parts are, and the main \
pattern that it shows. Say only what is visible, and do not repeat the caption."""
_SUMMARY_INSTRUCTIONS = """\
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


class _Description(BaseModel):
    description: str = Field(description="Two or three sentences.")


class PaperSummary(BaseModel, title="Summary"):  # The title is in the prompt and its cache key.
    research_question: str = Field(
        default="", description="What it sets out to learn or solve, and why. Up to 3 sentences."
    )
    method: str = Field(
        default="", description="How it goes about that, without the findings. Up to 4 sentences."
    )


class Enrichment:
    """Fills the columns row by row, so that a stopped run loses nothing."""

    def __init__(
        self, home: GraphHost, versions: set[str] | None, limit: int | None, *, refresh: bool
    ) -> None:
        self._home, self._versions, self._limit, self._refresh = home, versions, limit, refresh
        self._model = home.open_model(home.settings.llm.model)
        self._vision = home.open_model(home.settings.llm.vision_model)

    def run(self, only: Collection[str]) -> dict[str, IngestResult]:
        parts = [part.strip().lower() for part in only]
        if unknown := set(parts) - set(_PARTS):
            raise InputError(f"The parts are {', '.join(_PARTS)}; not {min(unknown)!r:.60}.")
        work = {"revisions": self._revisions}
        for part, model, setting, step in (
            ("summaries", self._model, "llm.model", self._summaries),
            ("figures", self._vision, "llm.vision_model", self._figures),
        ):
            if model:
                work[part] = partial(step, model)
            elif part in parts:
                raise InputError(f"Enriching {part} needs a model. The setting is {setting}.")
            elif not parts:
                self._home.progress.notice(f"Left out the {part}: {setting} is not set.")
        return {part: step() for part, step in work.items() if part in (parts or _PARTS)}

    def _revisions(self) -> IngestResult:
        def by_rules(row: Revision) -> Values:
            found = revision_categories.of_revision(row.hunks, revision_categories.by_rules)
            return {"categories": found, "generated_by": _RULES}

        def is_done(row: Revision) -> bool:
            return bool(row.categories or row.generated_by)

        if (model := self._model) is None:
            return self._fill(Revision, "id", is_done, by_rules)

        def by_model(row: Revision) -> Values:
            try:
                classify = partial(revision_categories.by_model, model)
                found = revision_categories.of_revision(
                    row.hunks, classify, revision_categories.MOST_EDITS_ASKED
                )
            except ModelError:
                if not is_done(row):
                    self._store(row, by_rules(row))
                raise
            return {"categories": found, "generated_by": model.name}

        return self._fill(
            Revision, "id", lambda row: is_done(row) and row.generated_by != _RULES, by_model
        )

    def _summaries(self, model: LanguageModel) -> IngestResult:
        def make(row: Version) -> Values | None:
            with self._home.database.reading() as connection:
                document = read_document(connection, row)
            if not (document.abstract or document.paragraphs):
                return None
            summary = summarise(model, document)
            return {
                "research_question": summary.research_question,
                "method_description": summary.method,
                "generated_by": model.name,
            }

        return self._fill(
            Version, "id", lambda row: bool(row.research_question or row.method_description), make
        )

    def _figures(self, model: LanguageModel) -> IngestResult:
        pictures, unseen = FigureImages(self._home), 0

        def make(row: Figure) -> Values | None:
            nonlocal unseen
            if found := pictures.of(row):
                description = _describe_figure(model, row.caption, found)
                return {"description": description, "generated_by": model.name}
            unseen += 1
            return None

        result = self._fill(Figure, "version_id", lambda row: bool(row.description), make)
        if unseen:
            count = counted(unseen, "figure")
            self._home.progress.notice(f"The caption stands for {count} with no picture to show.")
        return result

    def _fill(
        self,
        record: type[R],
        version_field: str,
        is_done: Callable[[R], bool],
        make: Callable[[R], Values | None],
    ) -> IngestResult:
        """Store the values that `make` gives for each row that is not done; None skips it."""
        result, progress = IngestResult(), self._home.progress
        wanted: Values = {} if self._versions is None else {version_field: self._versions}
        waiting: list[str] = []
        with self._home.database.reading() as connection:
            for stored in queries.find(connection, record, **wanted):
                if is_done(stored) and not self._refresh:
                    result.count(is_new=False)
                else:
                    waiting.append(stored.id)
        for id in progress.track(waiting, f"Enriching {record.__name__.lower()}s", len(waiting)):
            if result.added + result.failed == self._limit:
                break
            with self._home.database.reading() as connection:
                row = queries.get(connection, record, id)
            try:
                if row and (values := make(row)):
                    self._store(row, values)
                    result.count(is_new=True)
            except UnavailableModelError as error:
                result.stopped = str(error)
                break
            except ModelError as error:
                result.fail(f"{id}: {error}", progress)
        return result

    def _store(self, row: Figure | Revision | Version, values: Values) -> None:
        with self._home.database.writing() as connection:
            writing.change(connection, type(row), {"id": row.id}, **values)


def summarise(model: LanguageModel, document: Document) -> PaperSummary:
    """An entry that is not founded on the paper stays empty; with neither, it is a ModelError."""
    material = _material(document)
    reply = model.ask("summaries", _SUMMARY_INSTRUCTIONS, material, PaperSummary, max_tokens=350)
    said = {name: tidy(text) for name, text in reply}
    faults = {name: unfounded(text, material) for name, text in said.items()}
    if all(faults.values()):
        raise ModelError(f"The summary by {model.name} {faults['research_question']}.")
    return PaperSummary(**{name: text for name, text in said.items() if not faults[name]})


def _material(document: Document) -> str:
    """The opening, then the sections between it and the results, whatever they are called."""
    opening: list[str] = []
    method: list[str] = []
    for paragraph in document.paragraphs:
        title = "".join(section.title for section in document.lineage(paragraph.section)[:1])
        if _FRAMING.search(title) or not title:
            opening.append(paragraph.text)
        elif not _NOT_METHOD.search(title):
            method.append(paragraph.text)
    opening_length = _OPENING_LENGTH if method else _OPENING_LENGTH + _METHOD_LENGTH
    parts = {
        "TITLE": document.title,
        "ABSTRACT": document.abstract,
        "OPENING": " ".join(opening)[:opening_length],
        "BODY": " ".join(method)[:_METHOD_LENGTH],
    }
    return "\n".join(f"{name}: {text}" for name, text in parts.items() if text)


def _describe_figure(model: LanguageModel, caption: str, pictures: list[bytes]) -> str:
    """Only its form can be checked: what it says of a picture is in no text."""
    reply = model.ask(
        "figures", _FIGURE_INSTRUCTIONS, caption, _Description, max_tokens=250, images=pictures
    )
    description = tidy(reply.description)
    if fault := malformed(description):
        raise ModelError(f"The description by {model.name} {fault}.")
    return description
