"""What happened to a paper: its reviews, and the changes between its versions."""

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
_STRONG = re.compile(
    r"\b(?:(?:main|major|biggest|primary) (?:concern|weakness|issue|problem|criticism)"
    r"|not (?:\w+ )?(?:convinc|clear|novel|justif|compar|support|sufficient)|unconvinc"
    r"|insufficient)",
    re.IGNORECASE,
)
_MILD = re.compile(
    r"\b(?:lack|limited|unclear|missing|weak\b|concern|incremental|marginal|fails? to"
    r"|should|not\b)",
    re.IGNORECASE,
)
_TRIVIAL = re.compile(r"\b(?:typos?|minor|no (?:major |obvious )?(?:concern|weakness))", re.I)
_REFERS_BACK = re.compile(r"(?:However, t|T)(?:his|hat|hese) (?:is|are|was|seems?|makes?)\b")
_MARKS = re.compile(r"^[\s*#>+•-]+|\*\*")
_MOST_CONCERNS = 4
_SECTIONS = 3


def reviewing(submission: Submission, reviews: Sequence[Review]) -> Reviewing:
    """The harshest reviewers come first, each with one concern."""
    by_score = sorted(reviews, key=lambda each: (each.score is None, each.score or 0, each.id))
    concerns = (
        Concern(quote=quote, review=review.id, writer=review.writer)
        for review in by_score
        if (quote := _main_concern(review))
    )
    return Reviewing(
        submission=submission.id,
        venue=submission.venue,
        decision=submission.decision or submission.outcome,
        scores=tuple(f"{each.score:g}" for each in by_score if each.score is not None),
        concerns=tuple(concerns)[:_MOST_CONCERNS],
    )


def change(diff: Diff) -> str:
    """Empty if nothing that is known changed."""
    edits = [each for each in diff.edits if each.section not in ("Title", "Abstract")]
    front = [each.section.lower() for each in diff.edits if each not in edits]
    kinds = Counter(each.kind for each in edits)
    parts = [f"the {' and '.join(front)} changed"] * bool(front)
    if edits:
        counts = ", ".join(f"{count} {kind}" for kind, count in kinds.most_common())
        sections = Counter(each.section for each in edits if each.section).most_common(_SECTIONS)
        where = ", most in " + ", ".join(f"“{name}”" for name, _ in sections) if sections else ""
        parts.append(f"{counted(len(edits), 'paragraph')} ({counts}){where}")
    revision = diff.revision
    number = re.search(r"v(\d+)$", revision.id) if not revision.submission_id else None
    day = f"The revision of {revision.time:%Y-%m-%d}" if revision.time else "A revision"
    return f"{f'Version {number[1]}' if number else day}: {'; '.join(parts)}." * bool(parts)


def _main_concern(review: Review) -> str:
    fields = (review.content or {}).items()
    listed = "\n".join(str(text) for name, text in fields if _WEAKNESSES.match(name))
    if not listed and (heading := _HEADING.search(review.text)):
        listed = review.text[heading.end() :]
    lines = (tidy(_MARKS.sub("", line)) for line in (listed or review.text).splitlines())
    sentences = [each for line in lines for each in _statements(line)]

    def weight(place: int) -> float:
        text = sentences[place]
        if not 7 <= len(text.split()) <= 70 or _TRIVIAL.search(text) or text.endswith(":"):
            return 0
        # Reviewers list first what matters most to them.
        first = 1.5 / (1 + place) if listed else 0
        return 2 * bool(_STRONG.search(text)) + bool(_MILD.search(text)) + first

    best = max(range(len(sentences)), key=weight, default=None)
    return sentences[best] if best is not None and weight(best) > 0.5 else ""


def _statements(line: str) -> list[str]:
    """Its sentences. "This is my main concern" stays with the one that says what is."""
    found: list[tuple[int, int]] = []
    for start, end in spans(line):
        is_tied = found and _REFERS_BACK.match(line, start)
        found.append((found.pop()[0] if is_tied else start, end))
    return [line[start:end] for start, end in found]
