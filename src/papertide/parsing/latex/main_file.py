"""Find the paper among the files of a source."""

import json
import posixpath
import re

from papertide.parsing.bundle import Bundle
from papertide.parsing.limits import LIMITS, Limits

_NEVER_MAIN = re.compile(
    r"(?i)\.(?:sty|cls|clo|bst|bib|bbl|dtx|ins|def|cfg|aux|log|bak|pdf|e?ps|png|jpe?g|gif|svg|md)$"
)
_TEX = re.compile(r"\\(?:document|begin|end|section|title|cite|input|def|bye|centerline)")
_COMMENT = re.compile(rb"(?<!\\)%[^\r\n]*")
_CLASS = re.compile(rb"\\document(?:class|style)\s*(?:\[[^\]]*\])?\s*\{\s*([^{}]*)\}")
_PLAIN_END = re.compile(
    rb"\\(?:bye|end|enddocument)\b(?!\s*\{)|\\input\s+(?:harvmac|amstex|phyzzx)"
)
_INPUT = re.compile(rb"\\(?:input|include|subfile|import\s*\{[^{}]*\})[\s{]+([^\s{}]+)")
_TITLE = re.compile(rb"\\[a-z]*title\s*(?:\[[^\]]*\])?\s*\{(.{0,200})", re.DOTALL)
_DATABASE = re.compile(rb"\\bibliography\s*\{([^{},]+)\}")
_CITED = re.compile(rb"\\cite[a-z]*\{\s*([^\s{},]+)")
_SIDE_NAME = re.compile(
    r"(?i)rebut|respon|reply|cover|letter|supp|appendi|^si\b|_si\b|diff|old|backup"
)
_SIDE_TITLE = re.compile(
    rb"(?i)^[^}]*(?:supplement|supporting information|rebuttal|author response|response to|template"
    rb"|instructions for|formatting instructions|guide(?:lines)? (?:for|to)|user.s guide|bare demo)"
)
_SIDE_CLASSES = (b"standalone", b"subfiles", b"letter", b"beamer", b"ltxdoc")
_KEYS_TRIED = 20


def main_candidates(bundle: Bundle, limits: Limits = LIMITS) -> list[str]:
    """The files that could be the paper, the likeliest first."""
    if bundle.main:
        return [bundle.main] if _TEX.search(bundle.tex(bundle.main, limits)) else []
    sources = {
        path: _COMMENT.sub(b"", bundle.data(path))
        for path in sorted(bundle.files)
        if not _NEVER_MAIN.search(path) and b"\0" not in bundle.data(path)[:1024]
    }
    sizes = {_stem(path): len(source) for path, source in sources.items()}
    declared = _declared(bundle)

    def merit(path: str) -> tuple[bool | int, ...]:
        """Signs that a file is the paper, the weightiest first."""
        source = sources[path]
        document_class, title = _CLASS.search(source), _TITLE.search(source)
        inputs = {_stem(name.decode("utf-8", "replace")) for name in _INPUT.findall(source)}
        return (
            bool(document_class or _PLAIN_END.search(source)),
            not (document_class and document_class[1] in _SIDE_CLASSES),
            path in declared,
            not (title and _SIDE_TITLE.search(title[1])),
            not _SIDE_NAME.search(_stem(path)),
            bool(document_class),
            _suffix(path) == ".tex",
            bundle.find(posixpath.splitext(path)[0] + ".bbl") is not None,
            not _is_left_over(bundle, source),
            -path.count("/"),
            len(source) + sum(sizes.get(name, 0) for name in inputs),
        )

    merits = {path: merit(path) for path, source in sources.items() if b"\\" in source}
    possible = [path for path in merits if merits[path][0] or _suffix(path) == ".tex"]
    return sorted(possible, key=merits.__getitem__, reverse=True)


def _is_left_over(bundle: Bundle, source: bytes) -> bool:
    """A project that was copied from another paper's may keep its text, but not its references."""
    named, keys = _DATABASE.search(source), _CITED.findall(source)
    path = named and bundle.find(named[1].decode("utf-8", "replace").removesuffix(".bib") + ".bib")
    if not (path and keys):
        return False
    database = bundle.data(path)
    return not any(key in database for key in keys[:_KEYS_TRIED])


def _declared(bundle: Bundle) -> set[str]:
    """What the submitter told arXiv to compile."""
    if path := bundle.find("00README.json"):
        try:
            sources = json.loads(bundle.text(path))["sources"]
            top = (source for source in sources if source.get("usage", "toplevel") == "toplevel")
            return {source["filename"] for source in top}
        except (ValueError, LookupError, TypeError, AttributeError):
            return set()
    path = bundle.find("00README.XXX")
    return set(re.findall(r"(\S+)\s+toplevelfile", bundle.text(path))) if path else set()


def _stem(path: str) -> str:
    return posixpath.basename(path).removesuffix(".tex")


def _suffix(path: str) -> str:
    return posixpath.splitext(path)[1].lower()
