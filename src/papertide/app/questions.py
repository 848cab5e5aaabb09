"""Asking a question: which papers it is put to, and getting their texts."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from papertide.app import holdings, search
from papertide.app.event_log import event_logs
from papertide.app.full_text import PaperText, submissions_of, text_for, text_of, text_parsed_once
from papertide.app.home import Home
from papertide.core.errors import InputError, NotFoundError, PapertideError
from papertide.core.records.answer import Answer
from papertide.core.records.graph import Review
from papertide.core.records.paper import Paper
from papertide.core.records.search import Scope
from papertide.core.text import counted, tidy, words
from papertide.graph.graph_view import GraphView
from papertide.graph.linking import link_pending
from papertide.reports.questions.answering import (
    AnswerModels,
    answer_about,
    answer_from,
    in_context,
)
from papertide.reports.questions.passages import PaperPassage
from papertide.reports.questions.reviews import is_about_reviews, review_passages

LONGEST_QUESTION, MOST_PAPERS, MOST_PASSAGES, MOST_EARLIER = 500, 50, 50, 10
_SEARCHED, _FETCHED = 6, 3
"""Where no paper is named, so many of a search's best are read, and so many of those fetched."""


def ask(
    home: Home,
    typed: str,
    papers: Sequence[str | Path | Paper],
    scope: Scope,
    limit: int,
    earlier: Sequence[str],
) -> Answer:
    """Of the named papers or, if there are none, of those in the scope that a search finds."""
    asked = in_context(checked_question(typed), list(map(tidy, earlier[-MOST_EARLIER:])))
    if not 1 <= limit <= MOST_PASSAGES:
        raise InputError(f"The limit must be from 1 to {MOST_PASSAGES}.")
    texts, notes = named_texts(home, papers) if papers else _found(home, asked.in_full, scope)
    abstract_only: tuple[str, ...] = ()
    models = answer_models(home)
    if is_about_reviews(asked) and (points := list(_reviews(home, texts))):
        answer = answer_from(asked, points, models, limit)
    else:
        answer = answer_about(asked, [(one.paper, one.document) for one in texts], models, limit)
        abstract_only = tuple(text.paper.id for text in texts if text.document is None)
        if is_about_reviews(asked) and texts:
            notes.append("No reviews are stored, so only the papers themselves were read.")
        notes += (note for text in texts for note in text.notes)
    return answer.replace(
        abstract_only=abstract_only, notes=tuple(dict.fromkeys((*answer.notes, *notes)))
    )


def answer_models(home: Home) -> AnswerModels:
    return AnswerModels(home.embeddings, home.reranker, home.language_model)


def checked_question(typed: str) -> str:
    question = tidy(typed)
    if len(question) > LONGEST_QUESTION:
        raise InputError(
            f"A question can have {LONGEST_QUESTION} characters; this has {len(question):,}."
        )
    if not words(question):
        raise InputError("Type a question.")
    return question


def named_texts(
    home: Home, papers: Sequence[str | Path | Paper]
) -> tuple[list[PaperText], list[str]]:
    """A paper that cannot be read is named in a note, unless none can."""
    if len(papers) > MOST_PAPERS:
        raise InputError(f"At most {MOST_PAPERS} papers can be named at a time.")
    texts, errors = {}, {}
    for wanted in home.progress.track(papers, "Reading papers", len(papers)):
        try:
            text = _text(home, wanted)
            texts[text.paper.id] = text
        except PapertideError as error:
            errors[wanted.id if isinstance(wanted, Paper) else wanted] = error
    if not texts:
        raise next(iter(errors.values()))
    return list(texts.values()), [f"{name} was left out: {why}" for name, why in errors.items()]


def _text(home: Home, wanted: str | Path | Paper) -> PaperText:
    if isinstance(wanted, Paper):
        return text_for(home, wanted, may_fetch=True)
    return text_parsed_once(home, wanted) if isinstance(wanted, Path) else text_of(home, wanted)


def _found(home: Home, question: str, scope: Scope) -> tuple[list[PaperText], list[str]]:
    if scope.papers is not None and len(scope.papers) <= _SEARCHED:
        papers = home.papers_in_order(sorted(scope.papers))
    else:
        # In a question, quotation marks do not demand a phrase.
        query = " ".join(question.replace('"', " ").split())[-2 * LONGEST_QUESTION :]
        papers = [
            hit.paper for hit in search.search(home, query, scope, _SEARCHED, paragraphs=False)
        ]
    texts, log = [], event_logs(home).get(home.viewer)
    for place, paper in enumerate(papers):
        # The reader expects a paper whose PDF they have to be read whole.
        may_fetch = place < _FETCHED or bool(log and holdings.pdfs_in_zotero(log, paper))
        with suppress(NotFoundError):  # It has neither an abstract nor a text.
            texts.append(text_for(home, paper, may_fetch=may_fetch))
    where = "stored" if scope.papers is None else "in your library"
    if not texts:
        return [], [f"No paper that is {where} seems to be about this."]
    among = "the stored papers" if scope.papers is None else "your library"
    return texts, [f"Of {among}, read the {counted(len(texts), 'paper')} nearest to the question."]


def _reviews(home: Home, texts: Sequence[PaperText]) -> Iterator[PaperPassage]:
    link_pending(home.database, home.progress)
    graph = GraphView(home)
    for text in texts:
        forums = [submission.id for submission in submissions_of(graph, text.paper)]
        yield from review_passages(text.paper, graph.find(Review, submission_id=forums))
