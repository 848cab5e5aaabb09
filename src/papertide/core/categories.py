"""The subjects of arXiv, bioRxiv and medRxiv that a reader can follow."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from papertide.core.errors import InputError
from papertide.core.records.paper import Paper
from papertide.core.text import tidy, words

ALIASES = {
    "cs.NA": "math.NA",
    "cs.SY": "eess.SY",
    "math.IT": "cs.IT",
    "math.MP": "math-ph",
    "q-fin.EC": "econ.GN",
    "stat.TH": "math.ST",
    "acc-phys": "physics.acc-ph",
    "adap-org": "nlin.AO",
    "alg-geom": "math.AG",
    "ao-sci": "physics.ao-ph",
    "atom-ph": "physics.atom-ph",
    "bayes-an": "physics.data-an",
    "chao-dyn": "nlin.CD",
    "chem-ph": "physics.chem-ph",
    "cmp-lg": "cs.CL",
    "comp-gas": "nlin.CG",
    "dg-ga": "math.DG",
    "funct-an": "math.FA",
    "mtrl-th": "cond-mat.mtrl-sci",
    "patt-sol": "nlin.PS",
    "plasm-ph": "physics.plasm-ph",
    "q-alg": "math.QA",
    "solv-int": "nlin.SI",
    "supr-con": "cond-mat.supr-con",
}
"""arXiv's second names for one category, and its closed archives, which live on in old ids."""


@dataclass(frozen=True, slots=True)
class CategoryInfo:
    code: str
    name: str
    keywords: str
    """Comma-separated phrases that its researchers would use for their work. Model-written."""


def _listed() -> Iterator[CategoryInfo]:
    for line in Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            yield CategoryInfo(*line.split("|"))


def archive_of(code: str) -> str:
    """`cs` for `cs.CL`, `hep-ph` for itself, `biorxiv` for `biorxiv:ecology`."""
    return code.partition(":")[0].partition(".")[0]


def subject_code(server: str, subject: str) -> str:
    """`biorxiv:cell-biology` for bioRxiv's "Cell Biology"."""
    return f"{server}:{'-'.join(words(subject.partition('(')[0]))}"


CATEGORIES: dict[str, CategoryInfo] = {category.code: category for category in _listed()}

_ARXIV_ARCHIVES = {archive_of(code) for code in CATEGORIES if ":" not in code}
_SPELLINGS = {code.lower(): code for code in [*CATEGORIES, *map(archive_of, CATEGORIES)]} | {
    alias.lower(): code for alias, code in ALIASES.items()
}


def is_arxiv_category(code: str) -> bool:
    """Of a canonical code. Any other server's subjects are written `server:subject`."""
    return archive_of(code) in _ARXIV_ARCHIVES


def find_category(typed: str) -> str | None:
    """The canonical spelling of a category, an alias or a whole archive, if it is one."""
    key = tidy(typed).lower().removeprefix("arxiv:").strip()
    server, colon, subject = key.partition(":")
    return _SPELLINGS.get(subject_code(server.strip(), subject) if colon else key)


def known_category(typed: str) -> str:
    if code := find_category(typed):
        return code
    # Where two services use one name, arXiv's category, which is listed first, wins.
    names = {info.name.lower(): info.code for info in reversed(CATEGORIES.values())}
    choices = names | _SPELLINGS
    close = get_close_matches(tidy(typed).lower()[:100], choices, n=1)
    hint = (
        f"Did you mean {choices[close[0]]}?"
        if close
        else "Categories look like cs.CL, hep-ph, astro-ph or biorxiv:neuroscience."
    )
    raise InputError(f"There is no category {tidy(typed)[:100]!r}. {hint}")


def is_followed(paper: Paper, categories: Collection[str]) -> bool:
    """Whether the paper is in one of the categories. One that has none, as in a feed, always is."""
    if paper.source == "feed" or not paper.categories:
        return True
    return any(code in categories or archive_of(code) in categories for code in paper.categories)
