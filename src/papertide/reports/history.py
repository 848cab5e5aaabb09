"""What has changed between a paper's versions."""

import re
from collections import Counter
from collections.abc import Sequence

from papertide.core.records.graph_results import Diff
from papertide.core.text import counted

_MOST_CHANGES, _MOST_SECTIONS = 3, 3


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
