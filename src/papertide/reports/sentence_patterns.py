"""The cues by which a sentence shows its job: its own wording, and the sentences around it."""

# ruff: noqa: C408

import re
from collections.abc import Iterator, Sequence

from papertide.core.records.report import Field
from papertide.reports.paper_structure import THEOREM, PaperSentence, Role

_WE = r"\b(?:we|i) (?:\w+ly |also |then |first |further |now |will |shall |have |here |can ){0,2}"
_HERE = r"\b(?:this|the present|the current) (?:paper|work|article|letter|study|note|review|survey)"
_OURS = (
    r"\b(?:our|the proposed) (?:[\w-]+ ){0,2}?(?:method|approach|model|framework|algorithm|analys"
    r"|technique|scheme|strategy|system|construction|calculation|simulation|proof|argument|study"
    r"|sample|data|work|evaluation|experiment|result|finding|theor|estimate|implementation)"
)
_WORDING = {
    "here": rf"{_HERE}|\bhere,? we\b|\bwe here\b|\bour (?:main )?(?:aim|goal|purpose|objective)\b",
    "offers": rf"(?:{_WE}|{_HERE} )(?:propos|introduc|present|develop|report|provid|establish"
    r"|construct|design|deriv|prov(?:e|ed|es)\b|extend|generali[sz]|releas|giv|describ)"
    r"|\b(?:is|are) (?:proposed|presented|introduced|reported|developed)\b(?! (?:in|by|as)\b)",
    "studies": rf"(?:{_WE}|{_HERE} )(?:stud|investigat|explor|examin|address|analy[sz]|review"
    r"|survey|revisit|focus|aim|show|demonstrat|conduct|tackl)",
    "claims": r"\b(?:our|main|key|first|second|third) contributions?\b|\bfor the first time\b"
    r"|\b(?:is|are) the first\b|\b(?:main|principal) (?:result|theorem)s?\b|\bnovel\b|\ba new\b",
    "uses": rf"{_WE}(?:us|employ|adopt|appl|train|comput|calculat|solv|model|measur|simulat|fit"
    r"|implement|combin|estimat|perform|build|formulat|leverag|utili[sz]|exploit|reduc|treat"
    r"|collect|construct|design|expand|approximat|parametri[sz]|fine-tun)(?:e|ed|y|ied|ted|led)?\b",
    "how": r"\b(?:key|main|basic|central|core|general) (?:idea|ingredient|step|tool|insight"
    r"|technique|strategy|component)s? (?:is|are|of|in|behind)\b"
    r"|\b(?:consists?|composed) of\b|\bcomprises\b|\bbased on\b"
    r"|^(?:in order )?to \w+ [^,]{3,80}, we\b"
    r"|\brel(?:y|ies) on\b|\bby (?:means of|\w{2,}ing)\b|\b(?:was|were|is|are) (?:\w+ly )?"
    r"(?:performed|carried out|measured|computed|calculated|trained|obtained|grown|used to"
    r"|conducted)\b",
    "ours": _OURS,
    "finds": rf"{_WE}(?<!can )(?:find|found|show|shown|showed|observe|demonstrate|obtain"
    r"|conclude|prove"
    r"|confirm|detect|achieve|discover|predict|reveal)e?d?\b|\b(?:results?|experiments?|simulations?|analysis"
    r"|findings|measurements?|calculations?|data) (?:\w+ ){0,3}?(?:show|indicate|suggest|reveal"
    r"|demonstrate|confirm|impl[yi])|\bit (?:is|was) (?:found|shown)\b|\bturns out\b"
    r"|^this (?:shows|implies|proves|suggests)\b",
    "compares": r"\b(?:outperform|surpass|(?<!to )achiev|(?<!to )improve[sd]? "
    r"|improvements? (?:of|on|over)|reduce[sd] |compared (?:to|with)"
    r"|speed-?up|faster|(?:higher|lower|better|larger|smaller) than|agree(?:s|ment) with"
    r"|consistent with|state-of-the-art|rule[sd]? out|exclude[sd] )",
    "context": r"\b(?:recent(?:ly| years)|long-?standing|widely|plays? an?|fundamental|central"
    r"|important|crucial|challeng\w+|ha(?:s|ve) (?:long )?(?:been|become|attracted|emerged))\b",
    "gap": r"\b(?:however|yet|despite|unfortunately|remains?|open (?:problem|question)|unclear"
    r"|unknown|little is known|lacks?|existing|conjectur\w+|difficult|poorly|suffers?|struggles?"
    r"|fails? to|natural (?:question|to ask))\b",
    "admits": r"\b(?:one|a|another|the|main|first|second|key|major|our|several|some) (?:\w+ )?"
    r"(?:limitation|caveat|drawback|shortcoming|weakness)s? (?:of (?:our|this"
    r"|the (?:present|current"
    r"|proposed))|is\b|here\b|in (?:our|this))|\bbeyond the scope\b|\boutside (?:of )?the scope\b"
    rf"|(?:{_OURS}\w*|{_HERE}) (?:\w+ ){{0,2}}?(?:is|are|was|were|remains?) (?:\w+ )?"
    r"(?:limited|restricted|confined|not able|unable)\b"
    rf"|(?:{_OURS}\w*|{_HERE}) (?:\w+ )?(?:cannot|does not|do not|did not|may not|only|neglects?"
    r"|ignores?) ?(?:yet |fully |\w+ly )?(?:account|take|consider|cover|capture|address|handle"
    r"|includ|appl|generali[sz]|extend|hold|scale|work)"
    r"|\bwe (?:do not|don't) (?:yet )?know\b|\bwe (?:were|are|have been) (?:unable|not able)\b"
    r"|\bwe (?:have not|did not|do not|cannot|could not) (?:yet )?(?:been able|attempt|address"
    r"|account|take into|investigat|explor|test|evaluat|prove|rule out|exclude|claim|stud)"
    r"|\bwe (?:must )?caution\b|\b(?:interpreted|taken|treated) with (?:some )?caution\b",
    "defers": r"\b(?:leave|left|defer\w*|postpone\w*)\b.{0,120}\b(?:future|further|open)\b"
    r"|\bremains? (?:an? )?open\b|\bremains? to be\b|\bfurther (?:work|stud\w+|research"
    r"|investigations?) (?:is|are|will be) (?:needed|required|necessary)",
    "weak": r"\b(?:limit\w*|cannot|only|not|restrict\w*|fails?|lacks?|assum\w+|may|might|costs?"
    r"|requir\w+|bias\w*|rel(?:y|ies|iance)|depends?|unable|challeng\w+|difficult\w*|sensitive"
    r"|expensive|focus\w*|drawbacks?|struggles?|small|simplif\w+|neglect\w*|ignor\w+)\b",
    "others": r"\b(?:previous|prior|existing|earlier|traditional|conventional) (?:\w+ )?(?:works?"
    r"|methods?|approaches|studies|implementations|solutions|techniques)\b"
    r"|\bthe authors\b|\bthey (?:show|propos|found|find|use)"
    r"|\bet al\b|\b(?:is due to|(?:was|were) (?:\w+ly )?\w+ (?:by|in)) (?:\[|(?-i:[A-Z][a-z]))",
    "displays": r"^in (?:fig(?:ure)?|table)\.? ?\d+,? we\b|^to begin\b"
    r"|\b(?:shown|displayed|plotted|listed|presented|given) (?:in|on) (?:the \w+ panel "
    r"of )?(?:fig|tab)|\bwe (?:display|plot|list)\b",
    "we": r"\b(?:we|our)\b",
    "acts": rf"{_WE}(?!know|are|have|can|need|live|see|still|do|call|mean)\w",
    "plans": r"\b(?:future|forthcoming)\b|\bwe (?:plan|hope|intend|expect|believe)\b"
    r"|\bwould be interesting\b",
    "roadmap": r"\b(?:organi[sz]ed|structured|arranged) as follows\b"
    r"|^(?:\w+,? )?in (?:sections?|secs?\.|sect\.|§) ?\w+,? we\b",
    "signposts": r"\bas follows\b"
    r"|\b(?:this|next|previous|following|last) (?:(?:sub)?section|introduction)\b"
    r"|\bthe following\b|\bbelow\b"
    r"|\babove\b|\b(?:rest|remainder|outline|structure|plan) of (?:the|this) (?:paper|article)\b"
    r"|\b(?:sections?|secs?\.|sect\.|appendix|§) ?(?:\d|(?-i:[A-Z]+\b))|\b(?:two|three"
    r"|four)-?fold\b"
    r"|https?://|www\.|\bin what follows\b|\bwe (?:will )?(?:now|next|begin|start|refer"
    r"|recall|denote)\b"
    r"|\blet us\b|\bsee\b|\bnotations?\b|^before \w+ing\b|^towards? [^,]+$"
    r"|\bthe (?:appendix|supplement)",
    "points": r"\b(?:fig(?:ure)?s?|tables?|tab|eq(?:uation|n)?s?|algorithm|lemma|panel)\.? ?\(?\d"
    r"|\(\d+(?:\.\d+)?[a-z]?\)",
    "leans": r"^(?:(?:however|moreover|thus|hence|therefore|also|but|and|then|so|yet),? )?"
    r"(?:(?:this|these|that|those|such)\b(?! (?:paper|work|article|letter|study|note|review))"
    r"|it\b(?! (?:is|was|has|would|remains|turns))|its\b|they\b|their\b|both\b"
    r"|the (?:latter|former|same|other)\b)",
    "continues": r"^(?:thus|hence|therefore|then|so|and|but|where|instead|similarly|likewise|again"
    r"|besides|otherwise|for (?:example|instance)|in (?:this|that) (?:case|way|context)|in contrast"
    r"|on the other hand|as a (?:result|consequence)|consequently|next|not(?:ic)?e that|indeed"
    r"|in other words|that is|to do (?:so|this)|let|proof|remark|definition|example)\b",
    "counts": r"^(?:first|second|third|finally|lastly)(?:ly)?,",
    "refers": r"\b(?:these|the same|this result"
    r"|this (?:issue|problem|gap|goal|end|question|limitation|challenge)"
    r"|aforementioned|as (?:mentioned|discussed|noted)|the resulting)\b",
}
_PATTERNS = {cue: re.compile(words, re.IGNORECASE) for cue, words in _WORDING.items()}
_QUANTITY = re.compile(
    r"\d ?\\?%|\d\.\d|\d\$? ?(?:×|x\b|\\times|times\b|\\pm|±|\\sigma|σ)|\bfactor of \$?\d"
    r"|\d\$? ?(?:[kMGTm]?eV|[kMG]?Hz|[nμmck]m|[mnμf]s|K|dB|[kM]?pc|[MG]yr|points)\b"
    r"|\borders? of magnitude\b"
)
_NUMBERED = re.compile(r"\b[A-Z][\w.]*[ -]\(?\d+(?:\.\d+)*|\(\d+\.\d+\)")

# For every field: a sentence must make sense away from its paragraph.
ALONE = dict(
    roadmap=-2.0, signposts=-2.5, points=-0.8, displays=-1.2, leans=-1.2, continues=-1.0,
    refers=-0.6,
)  # fmt: skip

# Those that are not in the table above come from `standing`.
WEIGHTS: dict[Field, dict[str, float]] = {
    "one_sentence_summary": dict(
        here=1.0, offers=1.5, studies=1.0, turn=2.5, finds=0.3, claims=0.3, we=0.5,
        scene=-1.5, others=-1.0, cites=-0.5, plans=-2.0, leans=-1.0,
    ),
    "research_background": dict(
        context=0.6, gap=1.1, opens=1.0, scene=0.7, others=0.3,
        we=-2.5, here=-3.0, own=-2.0, ours=-3.0, finds=-2.0, theorem=-3.0, listed=-2.0,
    ),
    "main_contributions": dict(
        here=0.7, offers=1.5, studies=0.6, claims=1.2, listed=2.5, we=0.7, own=0.3,
        scene=-2.0, others=-0.7, cites=-0.4, plans=-2.0, admits=-3.0, uses=-0.3,
    ),
    "core_method": dict(
        means=2.0, uses=1.4, how=1.2, ours=0.7, offers=0.3, we=0.7, overview=0.6, own=0.3,
        scene=-3.0, compares=-1.0, finds=-1.5, others=-1.2, gap=-0.5, context=-0.5, plans=-2.5,
        admits=-3.0, theorem=-2.0, outcome=-2.0,
    ),
    "key_results": dict(
        outcome=1.5, finds=1.6, compares=1.0, quantity=1.6, theorem=2.5, ours=0.3, we=0.3,
        scene=-3.0, others=-1.5, cites=-0.6, plans=-2.5, admits=-3.0, uses=-1.0, offers=-0.3,
        points=0.4, means=-2.0, gap=-0.5,
    ),
    "limitations": dict(
        admits=3.0, conceded=2.0, defers=2.0, weak=1.0, counts=0.8, we=0.4, ours=0.4,
        scene=-4.0, plans=-0.5, offers=-2.0, finds=-1.0, others=-0.7,
    ),
}  # fmt: skip

ELSEWHERE = -2.5
"""What a role counts that a field does not name."""
PLACES: dict[Field, dict[Role, float]] = {
    "one_sentence_summary": {"abstract": 3.5, "introduction": 1.0, "conclusion": 0.8},
    "research_background": {"introduction": 1.5, "related": -0.8, "abstract": 1.0},
    "main_contributions": {"introduction": 1.5, "conclusion": 0.8, "abstract": 0.5, "body": -1.0},
    "core_method": {
        "method": 1.0, "introduction": 1.0, "body": 0.4, "conclusion": 0.3, "abstract": 0.6,
        "setup": -0.7, "results": -0.7,
    },
    "key_results": {
        "conclusion": 1.5, "results": 1.1, "introduction": 0.9, "abstract": 0.9, "body": 0.2,
        "method": -0.7,
    },
    "limitations": {
        "limitations": 2.5, "conclusion": 1.0, "results": 0.0, "body": 0.0, "method": 0.0,
        "abstract": 0.0, "introduction": -0.3, "setup": -0.5, "related": -5.0,
    },
}  # fmt: skip


FORETOLD_BY: dict[Field, str] = {
    "research_background": "scene",
    "core_method": "means",
    "key_results": "outcome",
}
"""The cue of the abstract's sentences that tell what belongs in a field."""


def _any_of(choices: str) -> list[set[str]]:
    return [set(each.split("+")) for each in choices.split()]


# A sentence may stand in a field only with one of these cues or roles, or both of a pair.
NEEDS: dict[Field, list[set[str]]] = {
    "one_sentence_summary": _any_of("abstract here offers studies opens"),
    "research_background": _any_of("introduction related context gap scene"),
    "main_contributions": _any_of("here+we offers studies claims listed turn theorem"),
    "core_method": _any_of("means uses how method+we method+ours overview+we overview+ours"),
    "key_results": _any_of("finds compares quantity theorem conclusion+we outcome"),
    "limitations": _any_of("admits defers+we defers+conclusion conceded+weak limitations+weak"),
}


def cues_in(text: str, prose: str) -> set[str]:
    """`prose` is the text without its formulas, which may hold a result's numbers."""
    found = {cue for cue, pattern in _PATTERNS.items() if pattern.search(prose)}
    return found | {"quantity"} if _QUANTITY.search(_NUMBERED.sub("", text)) else found


_CONTRIBUTIONS = re.compile(r"\bcontributions?\b.*(?::|as follows\.|fold\.)$", re.IGNORECASE)
_LIMITATIONS = re.compile(
    r"\b(?:several|some|a few|a number of|two|three|certain|following|not without) (?:\w+ )?"
    r"(?:limitations|caveats)(?: (?:in|to|of) (?:this|our) \w+)?(?: that [\w ]+)?[.:]$",
    re.IGNORECASE,
)
_COINED = re.compile(r"\b[A-Za-z][\w-]*[A-Z][\w-]*")
_ITEMS = 5
_SHORTEST_ITEM = 10
_OVERVIEW = 2
_TURNING = {
    "abstract": {"here", "offers", "studies", "acts"},
    "introduction": {"here", "offers", "studies"},
}
_TO_OUTCOME = {
    "finds": 2.5,
    "compares": 1,
    "quantity": 0.5,
    "uses": -1,
    "how": -1,
    "offers": -1,
    "studies": -1,
}

Found = Iterator[tuple[int, str]]


def add_standing(title: str, sentences: Sequence[PaperSentence], cues: Sequence[set[str]]) -> None:
    """`cues` holds, for each sentence, those of its wording."""
    for place, cue in [*_own_facts(title, sentences), *_lists(sentences)]:
        cues[place].add(cue)
    for place, cue in [*_turns(sentences, cues), *_overview(sentences)]:
        cues[place].add(cue)
    for place, cue in _moves(sentences, cues):
        cues[place].add(cue)


def _own_facts(title: str, sentences: Sequence[PaperSentence]) -> Found:
    # In "RICE: Breaking through ...", the name stands for the work as "our method" does.
    head, colon, _ = title.partition(":")
    name = head if colon and _COINED.fullmatch(head) else ""
    for place, each in enumerate(sentences):
        facts = {
            "cites": any(mention.kind == "citation" for mention in each.mentions),
            "theorem": (theorem := THEOREM.match(each.text)),
            "others": theorem and "[" in each.text[: theorem.end() + 1],
            "ours": name and name in each.text,
            "opens": each.role in ("abstract", "introduction")
            and (not place or sentences[place - 1].role != each.role),
        }
        yield from ((place, cue) for cue, holds in facts.items() if holds)


def _turns(sentences: Sequence[PaperSentence], cues: Sequence[set[str]]) -> Found:
    """An abstract and an introduction set the scene, and then turn to the authors' own work."""
    for role, turning in _TURNING.items():
        places = [place for place, each in enumerate(sentences) if each.role == role]
        turn = next((n for n in places if cues[n] & turning), len(sentences))
        scene = [n for n in places if n < turn]
        if own := places[len(scene) :]:
            yield own[0], "turn"
            yield from ((n, "scene") for n in scene if not cues[n] & {"we", "theorem"})
            yield from ((n, "own") for n in own if not cues[n] & {"others", "cites"})


def _moves(sentences: Sequence[PaperSentence], cues: Sequence[set[str]]) -> Found:
    """After its turn, an abstract says what was done, and then what came of it."""
    abstract = [place for place, each in enumerate(sentences) if each.role == "abstract"]
    own = [n for n in abstract if "own" in cues[n] and not cues[n] & {"turn", "signposts"}]
    leaning = [sum(_TO_OUTCOME.get(cue, 0) for cue in cues[place]) for place in own]

    def fit(border: int) -> float:
        return sum(leaning[border:]) - sum(leaning[:border]) - 0.2 * abs(border - len(own) / 2)

    border = max(range(len(own) + 1), key=fit)
    for number, (place, lean) in enumerate(zip(own, leaning, strict=True)):
        is_outcome = lean > 0 if abs(lean) >= 1 else number >= border
        yield place, "outcome" if is_outcome else "means"


def _lists(sentences: Sequence[PaperSentence]) -> Found:
    for place, opener in enumerate(sentences):
        if opener.role == "introduction" and _CONTRIBUTIONS.search(opener.text):
            # Of each item, the first sentence that is more than a run-in heading.
            items: dict[int | None, int] = {}
            for later, each in enumerate(sentences[place + 1 : place + 40], place + 1):
                if each.role == opener.role and len(each.text.split()) >= _SHORTEST_ITEM:
                    items.setdefault(each.paragraph, later)
            yield from ((each, "listed") for each in list(items.values())[:_ITEMS])
        elif opener.role in ("conclusion", "limitations") and _LIMITATIONS.search(opener.text):
            yield place, "signposts"
            for later, each in enumerate(sentences[place + 1 : place + 12], place + 1):
                if each.paragraph == opener.paragraph or later == place + 1:
                    yield later, "conceded"


def _overview(sentences: Sequence[PaperSentence]) -> Found:
    paragraphs = list(dict.fromkeys(each.paragraph for each in sentences if each.role == "method"))
    first = paragraphs[:_OVERVIEW]
    yield from ((n, "overview") for n, each in enumerate(sentences) if each.paragraph in first)
