"""Filling the generated columns row by row, so that a stopped run loses nothing."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any, TypeVar

from papertide.core.errors import InputError, ModelError
from papertide.core.records.graph import Figure, Revision, Version
from papertide.core.records.ingest import IngestResult
from papertide.core.text import counted
from papertide.graph import fulltext
from papertide.graph.enrich import categories
from papertide.graph.enrich.figures import Pictures, describe
from papertide.graph.enrich.summaries import summarise
from papertide.graph.home import GraphHost
from papertide.nlp.llm.model import LanguageModel, UnavailableModelError
from papertide.store.graph import reading, writing

R = TypeVar("R", Figure, Revision, Version)
Values = dict[str, Any]

PARTS = ("revisions", "summaries", "figures")
RULES = "rules"
"""In `generated_by`, for categories that no model chose."""


class Enrichment:
    def __init__(
        self, home: GraphHost, versions: set[str] | None, limit: int | None, *, refresh: bool
    ) -> None:
        self._home, self._versions, self._limit, self._refresh = home, versions, limit, refresh
        self._model = home.open_model(home.settings.llm.model)
        self._vision = home.open_model(home.settings.llm.vision_model)

    def run(self, only: Collection[str]) -> dict[str, IngestResult]:
        parts = [part.strip().lower() for part in only]
        if unknown := set(parts) - set(PARTS):
            raise InputError(f"The parts are {', '.join(PARTS)}; not {min(unknown)!r:.60}.")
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
        return {part: step() for part, step in work.items() if part in (parts or PARTS)}

    def _revisions(self) -> IngestResult:
        def by_rules(row: Revision) -> Values:
            found = categories.of_revision(row.hunks, categories.by_rules)
            return {"categories": found, "generated_by": RULES}

        def is_done(row: Revision) -> bool:
            return bool(row.categories or row.generated_by)

        if (model := self._model) is None:
            return self._fill(Revision, "id", is_done, by_rules)

        def by_model(row: Revision) -> Values:
            try:
                classify = partial(categories.by_model, model)
                found = categories.of_revision(row.hunks, classify, categories.MOST_EDITS_ASKED)
            except ModelError:
                if not is_done(row):
                    self._store(row, by_rules(row))
                raise
            return {"categories": found, "generated_by": model.name}

        return self._fill(
            Revision, "id", lambda row: is_done(row) and row.generated_by != RULES, by_model
        )

    def _summaries(self, model: LanguageModel) -> IngestResult:
        def make(row: Version) -> Values | None:
            with self._home.database.reading() as connection:
                document = fulltext.read(connection, row)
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
        pictures, unseen = Pictures(self._home), 0

        def make(row: Figure) -> Values | None:
            nonlocal unseen
            if found := pictures.of(row):
                return {"description": describe(model, row, found), "generated_by": model.name}
            unseen += 1
            return None

        tally = self._fill(Figure, "version_id", lambda row: bool(row.description), make)
        if unseen:
            count = counted(unseen, "figure")
            self._home.progress.notice(f"The caption stands for {count} with no picture to show.")
        return tally

    def _fill(
        self,
        record: type[R],
        version_field: str,
        is_done: Callable[[R], bool],
        make: Callable[[R], Values | None],
    ) -> IngestResult:
        tally, progress = IngestResult(), self._home.progress
        wanted: Values = {} if self._versions is None else {version_field: self._versions}
        waiting: list[str] = []
        with self._home.database.reading() as connection:
            for each in reading.find(connection, record, **wanted):
                if is_done(each) and not self._refresh:
                    tally.count(is_new=False)
                else:
                    waiting.append(each.id)
        for id in progress.track(waiting, f"Enriching {record.__name__.lower()}s", len(waiting)):
            if tally.added + tally.failed == self._limit:
                break
            with self._home.database.reading() as connection:
                row = reading.get(connection, record, id)
            try:
                if row and (values := make(row)):
                    self._store(row, values)
                    tally.count(is_new=True)
            except UnavailableModelError as error:
                tally.stopped = str(error)
                break
            except ModelError as error:
                tally.fail(f"{id}: {error}", progress)
        return tally

    def _store(self, row: Figure | Revision | Version, values: Values) -> None:
        with self._home.database.writing() as connection:
            writing.change(connection, type(row), {"id": row.id}, **values)
