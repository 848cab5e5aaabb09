"""Read LaTeX without running it: expand the paper, cut it into parts, and render each part."""

from papertide.core.records.document import Document
from papertide.parsing.bundle import Bundle
from papertide.parsing.latex.assembly import Assembler
from papertide.parsing.latex.main_file import main_candidates
from papertide.parsing.limits import Limits, UnreadableError

_MOST_ATTEMPTS = 3
_FEWEST_WORDS_IN_WRAPPER = 200


def read_latex(bundle: Bundle, limits: Limits) -> Document:
    candidates = main_candidates(bundle, limits)[:_MOST_ATTEMPTS]
    if not candidates:
        raise UnreadableError("it is not a PDF and holds no TeX document")
    causes = []
    for main in candidates:
        document = Assembler(bundle, main, limits).document()
        words = sum(len(paragraph.text.split()) for paragraph in document.paragraphs)
        if "\\includepdf" in bundle.text(main) and words < _FEWEST_WORDS_IN_WRAPPER:
            causes.append("its TeX only wraps a PDF, which is not in the source")
        elif words:
            return document
        else:
            missing = "; its input files are missing" * any("input" in w for w in document.warnings)
            causes.append(f"its TeX has no body text{missing}")
    raise UnreadableError(causes[0])
