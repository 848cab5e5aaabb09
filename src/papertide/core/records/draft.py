"""What `related` finds for a draft. None of it is ever stored."""

from papertide.core.records.base import Record
from papertide.core.records.paper import Paper
from papertide.core.text import counted, cut_between_words

_OPENING = 220


class UncitedPaper(Record):
    paper: Paper
    score: float
    """From 0 to 1: how well it fits the passage."""
    bibtex: str


class DraftPassage(Record):
    place: str
    """As people are shown it, such as "2 Related work, ¶5"."""
    text: str
    papers: tuple[UncitedPaper, ...]
    """Best first."""

    @property
    def opening(self) -> str:
        """Enough of the text to know it by."""
        return cut_between_words(self.text, _OPENING)


class RelatedWork(Record):
    passages: tuple[DraftPassage, ...]
    """Those for which a paper was found, in order. A paper stands where it fits best."""
    searched: int
    """How many passages were searched for."""
    cited: tuple[Paper, ...] = ()
    """The papers that would fit, but which the draft seems to cite already."""
    subject: str = ""
    """The draft's main topics, as a direction could be named."""
    bibtex: str = ""
    """Of all the papers, with no key twice."""
    is_beyond: bool = False
    """The papers are OpenAlex's, and may not be stored."""

    @property
    def summary(self) -> str:
        count, searched = sum(len(one.papers) for one in self.passages), self.searched
        noun = "paper" if self.is_beyond else "stored paper"
        where = " from OpenAlex" * self.is_beyond
        found = f"{counted(count, noun)}{where} may fit" if count else f"No {noun}{where} fits"
        cited = f", besides {len(self.cited):,} that it seems to cite" if self.cited else ""
        return f"{found} the draft’s {counted(searched, 'passage')}{cited}."
