"""The cues by which a sentence shows its job: its own wording, and the sentences around it.

`sections` says what each cue counts for.
"""

import re
from collections.abc import Iterator, Sequence

from papertide.reports.paper_structure import THEOREM, PaperSentence

_WE = r"\b(?:we|i) (?:\w+ly |also |then |first |further |now |will |shall |have |here |can ){0,2}"
_HERE = r"\b(?:this|the present|the current) (?:paper|work|article|letter|study|note|review|survey)"
_OURS = (
    r"\b(?:our|the proposed) (?:[\w-]+ ){0,2}?(?:method|approach|model|framework|algorithm|analys"
    r"|technique|scheme|strategy|system|construction|calculation|simulation|proof|argument|study"
    r"|sample|data|work|evaluation|experiment|result|finding|theor|estimate|implementation)"
)
_WORDING = {
    # The paper speaks of itself: "In this work", "Here we".
    "here": rf"{_HERE}|\bhere,? we\b|\bwe here\b|\bour (?:main )?(?:aim|goal|purpose|objective)\b",
    "offers": rf"(?:{_WE}|{_HERE} )(?:propos|introduc|present|develop|report|provid|establish"
    r"|construct|design|deriv|prov(?:e|ed|es)\b|extend|generali[sz]|releas|giv|describ)"
    r"|\b(?:is|are) (?:proposed|presented|introduced|reported|developed)\b(?! (?:in|by|as)\b)",
    "studies": rf"(?:{_WE}|{_HERE} )(?:stud|investigat|explor|examin|address|analy[sz]|review"
    r"|survey|revisit|focus|aim|show|demonstrat|conduct|tackl)",
    # A claim to be new.
    "claims": r"\b(?:our|main|key|first|second|third) contributions?\b|\bfor the first time\b"
    r"|\b(?:is|are) the first\b|\b(?:main|principal) (?:result|theorem)s?\b|\bnovel\b|\ba new\b",
    "uses": rf"{_WE}(?:us|employ|adopt|appl|train|comput|calculat|solv|model|measur|simulat|fit"
    r"|implement|combin|estimat|perform|build|formulat|leverag|utili[sz]|exploit|reduc|treat"
    r"|collect|construct|design|expand|approximat|parametri[sz]|fine-tun)(?:e|ed|y|ied|ted|led)?\b",
    # How a method works.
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
    # Why the subject matters.
    "context": r"\b(?:recent(?:ly| years)|long-?standing|widely|plays? an?|fundamental|central"
    r"|important|crucial|challeng\w+|ha(?:s|ve) (?:long )?(?:been|become|attracted|emerged))\b",
    # What was missing before.
    "gap": r"\b(?:however|yet|despite|unfortunately|remains?|open (?:problem|question)|unclear"
    r"|unknown|little is known|lacks?|existing|conjectur\w+|difficult|poorly|suffers?|struggles?"
    r"|fails? to|natural (?:question|to ask))\b",
    # An admitted limitation.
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
    # Words that a limitation tends to have, but that prove none.
    "weak": r"\b(?:limit\w*|cannot|only|not|restrict\w*|fails?|lacks?|assum\w+|may|might|costs?"
    r"|requir\w+|bias\w*|rel(?:y|ies|iance)|depends?|unable|challeng\w+|difficult\w*|sensitive"
    r"|expensive|focus\w*|drawbacks?|struggles?|small|simplif\w+|neglect\w*|ignor\w+)\b",
    # Other people's work.
    "others": r"\b(?:previous|prior|existing|earlier|traditional|conventional) (?:\w+ )?(?:works?"
    r"|methods?|approaches|studies|implementations|solutions|techniques)\b"
    r"|\bthe authors\b|\bthey (?:show|propos|found|find|use)"
    r"|\bet al\b|\b(?:is due to|(?:was|were) (?:\w+ly )?\w+ (?:by|in)) (?:\[|(?-i:[A-Z][a-z]))",
    "displays": r"^in (?:fig(?:ure)?|table)\.? ?\d+,? we\b|^to begin\b"
    r"|\b(?:shown|displayed|plotted|listed|presented|given) (?:in|on) (?:the \w+ panel "
    r"of )?(?:fig|tab)|\bwe (?:display|plot|list)\b",
    "we": r"\b(?:we|our)\b",
    # "We" with any verb of doing.
    "acts": rf"{_WE}(?!know|are|have|can|need|live|see|still|do|call|mean)\w",
    "plans": r"\b(?:future|forthcoming)\b|\bwe (?:plan|hope|intend|expect|believe)\b"
    r"|\bwould be interesting\b",
    "roadmap": r"\b(?:organi[sz]ed|structured|arranged) as follows\b"
    r"|^(?:\w+,? )?in (?:sections?|secs?\.|sect\.|§) ?\w+,? we\b",
    # It points to another part of the text.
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
    # It names a figure, a table or an equation.
    "points": r"\b(?:fig(?:ure)?s?|tables?|tab|eq(?:uation|n)?s?|algorithm|lemma|panel)\.? ?\(?\d"
    r"|\(\d+(?:\.\d+)?[a-z]?\)",
    # It opens with a pronoun for something in the sentence before.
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

_CONTRIBUTIONS = re.compile(r"\bcontributions?\b.*(?::|as follows\.|fold\.)$", re.IGNORECASE)
_LIMITATIONS = re.compile(
    r"\b(?:several|some|a few|a number of|two|three|certain|following|not without) (?:\w+ )?"
    r"(?:limitations|caveats)(?: (?:in|to|of) (?:this|our) \w+)?(?: that [\w ]+)?[.:]$",
    re.IGNORECASE,
)
_COINED_NAME = re.compile(r"\b[A-Za-z][\w-]*[A-Z][\w-]*")
_MOST_ITEMS, _SHORTEST_ITEM = 5, 10
_OVERVIEW_PARAGRAPHS = 2
_TURNING_CUES = {
    "abstract": {"here", "offers", "studies", "acts"},
    "introduction": {"here", "offers", "studies"},
}
_OUTCOME_WEIGHTS = {
    "finds": 2.5, "compares": 1, "quantity": 0.5,
    "uses": -1, "how": -1, "offers": -1, "studies": -1,
}  # fmt: skip

Found = Iterator[tuple[int, str]]
"""Cues, each with the position of its sentence."""


def sentence_cues(title: str, sentences: Sequence[PaperSentence]) -> list[set[str]]:
    """The cues of each sentence. Each step may read those that the steps before it found."""
    cues = [_wording_cues(sentence) for sentence in sentences]

    def add(found: Found) -> None:
        for place, cue in list(found):
            cues[place].add(cue)

    add(_plain_facts(title, sentences))
    add(_list_items(sentences))
    add(_scene_and_own_work(sentences, cues))
    add(_method_overview(sentences))
    add(_means_and_outcomes(sentences, cues))
    return cues


def _wording_cues(sentence: PaperSentence) -> set[str]:
    prose = sentence.prose
    cues = {cue for cue, pattern in _PATTERNS.items() if pattern.search(prose)}
    # In the whole text, because formulas may hold a result's numbers.
    if _QUANTITY.search(_NUMBERED.sub("", sentence.text)):
        cues.add("quantity")
    return cues


def _plain_facts(title: str, sentences: Sequence[PaperSentence]) -> Found:
    # In "RICE: Breaking through ...", the name stands for the work as "our method" does.
    head, colon, _ = title.partition(":")
    name = head if colon and _COINED_NAME.fullmatch(head) else ""
    for place, sentence in enumerate(sentences):
        theorem = THEOREM.match(sentence.text)
        is_first = not place or sentences[place - 1].role != sentence.role
        facts = {
            "cites": any(mention.kind == "citation" for mention in sentence.mentions),
            "theorem": theorem,
            "others": theorem and "[" in sentence.text[: theorem.end() + 1],
            "ours": name and name in sentence.text,
            "opens": is_first and sentence.role in ("abstract", "introduction"),
        }
        yield from ((place, cue) for cue, holds in facts.items() if holds)


def _list_items(sentences: Sequence[PaperSentence]) -> Found:
    """What follows "Our contributions are:" is `listed`; an announced limitation is `conceded`."""
    for place, opener in enumerate(sentences):
        if opener.role == "introduction" and _CONTRIBUTIONS.search(opener.text):
            # Of each item, the first sentence that is more than a run-in heading.
            items: dict[int | None, int] = {}
            for later, sentence in enumerate(sentences[place + 1 : place + 40], place + 1):
                if sentence.role == opener.role and len(sentence.text.split()) >= _SHORTEST_ITEM:
                    items.setdefault(sentence.paragraph, later)
            yield from ((item, "listed") for item in list(items.values())[:_MOST_ITEMS])
        elif opener.role in ("conclusion", "limitations") and _LIMITATIONS.search(opener.text):
            yield place, "signposts"
            for later, sentence in enumerate(sentences[place + 1 : place + 12], place + 1):
                if sentence.paragraph == opener.paragraph or later == place + 1:
                    yield later, "conceded"


def _scene_and_own_work(sentences: Sequence[PaperSentence], cues: Sequence[set[str]]) -> Found:
    """An abstract and an introduction set the `scene`, then `turn` to the authors' `own` work."""
    for role, turning in _TURNING_CUES.items():
        places = [place for place, sentence in enumerate(sentences) if sentence.role == role]
        turn = next((place for place in places if cues[place] & turning), None)
        if turn is None:
            continue
        yield turn, "turn"
        for place in places:
            if place < turn and not cues[place] & {"we", "theorem"}:
                yield place, "scene"
            elif place >= turn and not cues[place] & {"others", "cites"}:
                yield place, "own"


def _method_overview(sentences: Sequence[PaperSentence]) -> Found:
    method = (sentence.paragraph for sentence in sentences if sentence.role == "method")
    first = list(dict.fromkeys(method))[:_OVERVIEW_PARAGRAPHS]
    for place, sentence in enumerate(sentences):
        if sentence.paragraph in first:
            yield place, "overview"


def _means_and_outcomes(sentences: Sequence[PaperSentence], cues: Sequence[set[str]]) -> Found:
    """After its turn, an abstract says what was done (`means`), then what came of it."""
    abstract = (place for place, sentence in enumerate(sentences) if sentence.role == "abstract")
    own = [at for at in abstract if "own" in cues[at] and not cues[at] & {"turn", "signposts"}]
    leaning = [sum(_OUTCOME_WEIGHTS.get(cue, 0) for cue in cues[place]) for place in own]

    def fit(border: int) -> float:
        return sum(leaning[border:]) - sum(leaning[:border]) - 0.2 * abs(border - len(own) / 2)

    border = max(range(len(own) + 1), key=fit)
    for number, (place, lean) in enumerate(zip(own, leaning, strict=True)):
        is_outcome = lean > 0 if abs(lean) >= 1 else number >= border
        yield place, "outcome" if is_outcome else "means"
