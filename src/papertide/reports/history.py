"""What a paper has been through: its reviewers' concerns, and the changes between its versions."""

import re
from collections import Counter
from collections.abc import Sequence

from papertide.core.records.graph import Review, Submission
from papertide.core.records.graph_results import Diff
from papertide.core.records.report import Concern, Reviewing
from papertide.core.text import counted, tidy
from papertide.reports.paper_structure import spans

_WEAKNESSES = re.compile(r"(?!.*strength).*(?:weakness|concern|reasons?.to.reject)", re.IGNORECASE)
_HEADING = re.compile(r"^\W*(?:weakness(?:es)?|cons|(?:\w+ )?concerns)\W*(?::|$)", re.I | re.M)
_STRONG_CRITICISM = re.compile(
    r"\b(?:(?:main|major|biggest|primary) (?:concern|weakness|issue|problem|criticism)"
    r"|not (?:\w+ )?(?:convinc|clear|novel|justif|compar|support|sufficient)|unconvinc"
    r"|insufficient)",
    re.IGNORECASE,
)
_MILD_CRITICISM = re.compile(
    r"\b(?:lack|limited|unclear|missing|weak\b|concern|incremental|marginal|fails? to"
    r"|should|not\b)",
    re.IGNORECASE,
)
_TRIVIAL = re.compile(r"\b(?:typos?|minor|no (?:major |obvious )?(?:concern|weakness))", re.I)
_REFERS_BACK = re.compile(r"(?:However, t|T)(?:his|hat|hese) (?:is|are|was|seems?|makes?)\b")
_MARKDOWN = re.compile(r"^[\s*#>+•-]+|\*\*")
_MOST_CONCERNS, _MOST_CHANGES, _MOST_SECTIONS = 4, 3, 3


def reviewing(submission: Submission, reviews: Sequence[Review]) -> Reviewing:
    """The harshest reviewers come first, each with one concern."""
    by_score = sorted(reviews, key=lambda one: (one.score is None, one.score or 0, one.id))
    concerns = (
        Concern(quote=quote, review=review.id, writer=review.writer)
        for review in by_score
        if (quote := main_concern(review))
    )
    return Reviewing(
        submission=submission.id,
        venue=submission.venue,
        decision=submission.decision or submission.outcome,
        scores=tuple(f"{review.score:g}" for review in by_score if review.score is not None),
        concerns=tuple(concerns)[:_MOST_CONCERNS],
    )


def changes(diffs: Sequence[Diff]) -> tuple[str, ...]:
    """A sentence on each of the latest versions that is known to have changed anything."""
    return tuple(_change(diff) for diff in diffs if diff.edits)[-_MOST_CHANGES:]


def _change(diff: Diff) -> str:
    body = [edit for edit in diff.edits if edit.section not in ("Title", "Abstract")]
    front = [edit.section.lower() for edit in diff.edits if edit not in body]
    parts = [f"the {' and '.join(front)} changed"] if front else []
    if body:
        kinds = Counter(edit.kind for edit in body).most_common()
        counts = ", ".join(f"{count} {kind}" for kind, count in kinds)
        sections = Counter(edit.section for edit in body if edit.section)
        names = ", ".join(f"“{name}”" for name, _ in sections.most_common(_MOST_SECTIONS))
        where = f", most in {names}" if names else ""
        parts.append(f"{counted(len(body), 'paragraph')} ({counts}){where}")
    revision = diff.revision
    if not revision.submission_id and (number := re.search(r"v(\d+)$", revision.id)):
        version = f"Version {number[1]}"
    else:
        version = f"The revision of {revision.time:%Y-%m-%d}" if revision.time else "A revision"
    return f"{version}: {'; '.join(parts)}."


def main_concern(review: Review) -> str:
    fields = (review.content or {}).items()
    listed = "\n".join(str(text) for name, text in fields if _WEAKNESSES.match(name))
    if not listed and (heading := _HEADING.search(review.text)):
        listed = review.text[heading.end() :]
    lines = (tidy(_MARKDOWN.sub("", line)) for line in (listed or review.text).splitlines())
    sentences = [statement for line in lines for statement in _statements(line)]

    def weight(place: int) -> float:
        text = sentences[place]
        if not 7 <= len(text.split()) <= 70 or _TRIVIAL.search(text) or text.endswith(":"):
            return 0
        strong = 2 if _STRONG_CRITICISM.search(text) else 0
        mild = 1 if _MILD_CRITICISM.search(text) else 0
        # Reviewers list first what matters most to them.
        return strong + mild + (1.5 / (1 + place) if listed else 0)

    best = max(range(len(sentences)), key=weight, default=None)
    return sentences[best] if best is not None and weight(best) > 0.5 else ""


def _statements(line: str) -> list[str]:
    """Its sentences. "This is my main concern" stays with the one that says what is."""
    found: list[tuple[int, int]] = []
    for start, end in spans(line):
        if found and _REFERS_BACK.match(line, start):
            found[-1] = (found[-1][0], end)
        else:
            found.append((start, end))
    return [line[start:end] for start, end in found]
