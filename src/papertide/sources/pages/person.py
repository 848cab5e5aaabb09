"""Who a page is about, where they work, and what they say they work on."""

import re
from collections.abc import Iterator

from papertide.core.text import tidy
from papertide.sources.pages.outline import Block, Outline, Section, short_text

_LONGEST_INTERESTS = 4000
_LONGEST_KEYWORD = 100
# Google Scholar's own marks, then those of schema.org and of common site templates.
_MARKED_NAME = "#gsc_prf_in, meta[name=author], h1, title"
_MARKED_INTERESTS = "#gsc_prf_int a, [itemprop=knowsAbout]"
_MARKED_INSTITUTIONS = ".gsc_prf_il, [itemprop=affiliation], [itemprop=worksFor], .affiliation"

_AROUND_NAME = re.compile(
    r"^(?:(?:welcome to )?(?:the )?home ?page of|(?:hi|hello)\W+I(?:'m|’m| am)|prof(?:essor|\.)?"
    r"|dr\.?) |['’]s .*| \d{4}$| home ?page$",
    re.IGNORECASE,
)
_NOT_A_NAME = re.compile(
    r"\b(?:home|page|about|research|universit\w+|scholar|department|welcome|lab|group)\b", re.I
)
_SENTENCE_END = re.compile(r"(?<![A-Z]\.)(?<!Dr\.)(?<!Prof\.)(?<!St\.)(?<=[.!?])\s+(?=[A-Z])")
_STATEMENT = re.compile(
    r"\b(?:(?:my|our|his|her|their|whose) (?:\w+ ){0,2}(?:research|work|interests?|focus|goal|lab"
    r"|group)(?: \w+){0,2} (?:is|are|lies?|includes?|focus\w*|cent\w+|spans?|concerns?|aims?|"
    r"stud\w+|explores?|investigates?|develops?|works?|combines?|uses?|addresses|examines?)"
    r"|(?:I|we|he|she)(?: \w+ly| also)? (?:works? (?:on|in|at the int\w+)|stud(?:y|ies)|research"
    r"(?:es)?|focus(?:es)? on|investigates?|develops?|builds?|designs?|speciali[sz]es? in)"
    r"|(?:(?:I am|I['’]m|we are|s?he is) (?:\w+ )?)?interested in"
    r"|(?:working|focusing|focused) on|speciali[sz]ing in)\b"
    r"|^(?:research )?(?:interests|areas|keywords|topics)\s*:\s*(?P<label>)",
    re.IGNORECASE,
)
_NOT_RESEARCH = re.compile(
    r"\b(?:if you|please|e-?mail|contact me|office hours|prospective|hiring|recruiting|to apply"
    r"|(?:spare|free) time|outside (?:of )?(?:work|research)|hobb\w+|I teach|(?:funded|supported) "
    r"by|copyright|last updated|click|see (?:my|our|the)|my CV)\b|©|@",
    re.IGNORECASE,
)
_PAST = re.compile(
    r"\b(?:received|obtained|earned|completed|graduated|previously|formerly|before (?:that|joining)"
    r"|prior to|(?:I|s?he) (?:was|did|spent|holds?)|Ph\.?D\.? from)\b",
    re.IGNORECASE,
)
_WORDS = r"\b[A-ZÀ-Þ][\w’'&-]*(?: (?:(?:de|di|der|du) )?[A-ZÀ-Þ][\w’'&-]*){0,5}"
_INSTITUTION = re.compile(
    rf"(?:{_WORDS} )?(?:Universi[td]\w+|Institut\w*|College|Laborator(?:y|ies)|Observatory|Academy"
    rf"|Hospital)(?: (?:(?:of|for|de|di|für) (?:the )?)?{_WORDS})?"
)
_POST = re.compile(
    r"(?i:professor|lecturer|scientist|researcher|student|candidate|fellow|postdoc|engineer)"
    rf"\b[^.]{{0,80}}? at (?:the )?(?!Department|School|Faculty)({_WORDS})"
)


def name(outline: Outline) -> str:
    marked = outline.soup.select(_MARKED_NAME, limit=10)
    marked.sort(key=lambda tag: tag.name in ("title", "meta"))
    texts = [str(tag.get("content") or short_text(tag)) for tag in marked]
    texts += [block.text.partition("\n")[0] for block in outline.blocks[:2]]
    for text in texts:
        for part in re.split(r" [-–—·] |[|:,(]", tidy(text)):
            candidate = _AROUND_NAME.sub("", _AROUND_NAME.sub("", part.strip()))
            if looks_like_name(candidate) and not _NOT_A_NAME.search(candidate):
                return candidate
    return ""


def looks_like_name(text: str) -> bool:
    parts = text.split()
    return 2 <= len(parts) <= 4 and parts[0][0].isupper() and parts[-1][0].isupper()


def interests(outline: Outline) -> str:
    statements: list[str] = []
    keywords = [short_text(tag) for tag in outline.soup.select(_MARKED_INTERESTS, limit=50)]
    for block in outline.blocks:
        if block.section is Section.INTERESTS and _is_keyword(block):
            keywords += block.text.split("\n")
        elif block.section in (Section.INTERESTS, Section.ABOUT):
            statements += _statements(block)
    keywords = [each.rstrip(".,;") for each in keywords if not _NOT_RESEARCH.search(each)]
    if keywords:
        statements.append("; ".join(dict.fromkeys(keywords)))
    text = " ".join(f"{each.rstrip('.:')}." for each in dict.fromkeys(statements))
    return text if len(text) <= _LONGEST_INTERESTS else text[:_LONGEST_INTERESTS].rpartition(" ")[0]


def _is_keyword(block: Block) -> bool:
    lines = block.text.split("\n")
    return all(
        0 < len(line) <= _LONGEST_KEYWORD and not _STATEMENT.search(line) for line in lines
    ) and (block.is_item or not block.text.endswith((".", ":")))


def _sentences(block: Block) -> list[str]:
    return [each for line in block.text.split("\n") for each in _SENTENCE_END.split(line) if each]


def _statements(block: Block) -> Iterator[str]:
    for sentence in _sentences(block):
        if _NOT_RESEARCH.search(sentence) or _PAST.search(sentence):
            continue
        if cue := _STATEMENT.search(sentence):
            # What precedes the cue is a title or a post: "I am a professor at X, where I study".
            statement = sentence[cue.start() if cue["label"] is None else cue.end() :]
            yield from filter(None, [statement[:1].upper() + statement[1:]])
        elif block.section is Section.INTERESTS:
            yield sentence


def institutions(outline: Outline) -> tuple[str, ...]:
    """Where the person works now. Places of study and earlier posts are left out."""
    marked = [short_text(tag) for tag in outline.soup.select(_MARKED_INSTITUTIONS, limit=1)]
    about = (block for block in outline.blocks[:60] if block.section is Section.ABOUT)
    found: list[str] = []
    for text in marked or [sentence for block in about for sentence in _sentences(block)]:
        if not _PAST.search(text):
            named = [each.removeprefix("The ") for each in _INSTITUTION.findall(text)]
            found += [each for each in named if " " in each] or _POST.findall(text)
    if marked and not found:
        found = [marked[0].rpartition(",")[2].strip()]
    return tuple(dict.fromkeys(filter(None, found)))
