"""What each section of a paper is for."""

import re
from typing import Literal

from papertide.core.records.document import Document

Role = Literal[
    "abstract",
    "introduction",
    "related",
    "setup",
    "method",
    "results",
    "conclusion",
    "limitations",
    "body",
    "appendix",
    "aside",
]

# The first that matches a heading wins.
_HEADINGS: dict[Role, str] = {
    "aside": r"acknowledg|checklist|author contrib|funding|availab|competing|conflict|ethic"
    r"|(?:broader|societal) impact|impact statement|reproducib|declaration|^references|biograph"
    r"|^(?:paper )?(?:organi[sz]ation|outline)|^notations?\b|^proofs?\b|^contents",
    "limitations": r"^(?!.*\b(?:existing|prior|previous|current)\b)"
    r"(?:limitations?\b(?! of (?!(?:the|this|our) (?:study|work|approach|method)))"
    r"|.*(?:\band |& |, )limitations?\b|threats to validity|caveats)",
    "introduction": r"^(?:general )?introduction|^motivation|contributions?$",
    "related": r"(?:related|prior|previous) (?:work|literature|research|studies)|^background"
    r"|literature review|^preliminar|state of the art",
    "conclusion": r"conclu|^summary|^discussions?\b|outlook|future (?:work|direction)"
    r"|open (?:problem|question)|final remarks",
    "setup": r"(?:experiment\w*|evaluation|training|implementation) (?:set-?up|settings?|details)"
    r"|^problem (?:formulation|statement|definition|set-?up|setting)s?$"
    r"|^data ?sets?$|^baselines?$|^(?:evaluation )?metrics$|hyper-?parameter",
    "results": r"\bresults?\b|^experiments?\b|numerical|evaluation|findings|ablation|empirical"
    r"|main theorem|^performance|case stud",
    "method": r"method|approach|\bmodel\b|framework|algorithm|architecture|formalism|formulation"
    r"|\bset-?up\b|\btheory\b|^observations?\b|^data\b|design|technique|procedure|pipeline"
    r"|construction|strategy|proposed|^experimental",
}
_PATTERNS = {role: re.compile(words, re.IGNORECASE) for role, words in _HEADINGS.items()}
_SUPPLEMENT = re.compile(r"^(?:appendi|supplement)", re.IGNORECASE)
_TYPED_NUMBER = re.compile(r"^(?:[IVX]+|\d+)\. ")
_SHARE_AT_ENDS = 0.2


def paragraph_roles(document: Document) -> list[Role]:
    by_section = [section_role(document, place) for place in range(len(document.sections))]
    sections = [paragraph.section for paragraph in document.paragraphs]
    roles: list[Role] = ["body" if each is None else by_section[each] for each in sections]
    # A letter has no headings, but opens and closes as other papers do.
    body = [place for place, role in enumerate(roles) if role not in ("appendix", "aside")]
    reach = min(max(round(_SHARE_AT_ENDS * len(body)), 1), 6)
    ends: dict[Role, list[int]] = {"introduction": body[:reach], "conclusion": body[-2:]}
    for role, places in ends.items():
        if role not in roles:
            for place in places:
                is_unnamed = role == "introduction" or sections[place] is None
                roles[place] = role if roles[place] == "body" and is_unnamed else roles[place]
    return roles


def section_role(document: Document, section: int) -> Role:
    """The outermost heading that tells decides, but for the parts that any section may have."""
    lineage = document.lineage(section)
    named = [role for each in lineage if (role := _role_named(each.title))]
    for role in ("aside", "limitations"):
        if role in named:
            return named[named.index(role)]
    if lineage[0].appendix or _SUPPLEMENT.match(lineage[0].title):
        return "appendix"
    if named[1:] and named[-1] in ("related", "setup"):
        return named[-1]
    return named[0] if named else "body"


def section_name(document: Document, section: int | None) -> str:
    """As printed: `3.1 Training`."""
    named = [each for each in document.lineage(section) if each.title]
    if not named or _TYPED_NUMBER.match(named[-1].title):
        return named[-1].title if named else ""
    return f"{named[-1].number} {named[-1].title}".strip()


def _role_named(title: str) -> Role | None:
    words = _TYPED_NUMBER.sub("", title)
    return next((role for role, pattern in _PATTERNS.items() if pattern.search(words)), None)
