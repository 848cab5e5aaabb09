"""The process that `isolation` starts: it answers each request with a document or a cause."""

import faulthandler
import os
import pickle
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from papertide.core.files import MEGABYTE
from papertide.core.records.document import Document
from papertide.parsing.bundle import Bundle, decompress, is_archive, list_folder, unpack
from papertide.parsing.jats import read_jats
from papertide.parsing.limits import LIMITS, Limits, UnreadableError

_PDF = re.compile(rb"[^\\]{0,1024}?%PDF-\d")
_JATS = re.compile(
    rb"(?s)[^!-~]{0,200}(?:<[?!][^>]*>\s*|\]>\s*){0,50}<(?:pmc-articleset|article)[\s>].{0,5000}?<front[\s>]"
)
_NOT_PAPERS = {
    "it is a web page": re.compile(rb"(?is)\W{0,200}<(?:!doctype html|html|head|body|\?xml)"),
    "it is PostScript, which cannot be read; use the PDF": re.compile(rb"\s*%!PS"),
    "the paper was withdrawn": re.compile(rb"\s*%auto-ignore\s*\Z"),
    "it is empty": re.compile(rb"\s*\Z"),
}
_SINGLE_FILE = "main.tex"


def serve() -> None:
    requests, answers = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr  # A library that prints must not corrupt an answer.
    while True:
        try:
            source, limits = pickle.load(requests)
        except EOFError:
            return
        pickle.dump(_answer(source, limits), answers)
        answers.flush()


def _answer(source: Path | bytes | Document, limits: Limits) -> Document | str:
    # This watchdog is a native thread on every platform, so it needs neither the interpreter's
    # lock nor a parent that is still alive.
    faulthandler.dump_traceback_later(limits.seconds, exit=True)
    try:
        with _memory_cap(limits.memory):
            return read_source(source, limits)
    except UnreadableError as error:
        return str(error)
    except MemoryError:
        return f"it needs over the limit of {limits.memory / MEGABYTE:g} MB of memory"
    except RecursionError:
        return "it is nested too deeply"
    except Exception as error:  # One paper must not stop a batch, whatever is wrong with it.
        return f"the parser failed with {error!r:.200}"
    finally:
        faulthandler.cancel_dump_traceback_later()


@contextmanager
def _memory_cap(size: int) -> Iterator[None]:
    """A small PDF can inflate to any size inside PDFium, where no other limit reaches."""
    if sys.platform != "linux":
        yield
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    cap = size if soft == resource.RLIM_INFINITY else min(size, soft)
    resource.setrlimit(resource.RLIMIT_DATA, (cap, hard))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, (soft, hard))


def read_source(source: Path | bytes | Document, limits: Limits = LIMITS) -> Document:
    """Tell the format from the bytes and parse in this process, without the time limit."""
    if isinstance(source, Document):  # Its parts are pieces of LaTeX.
        from papertide.parsing.latex.fragments import read_fragments

        return read_fragments(source, limits)
    if isinstance(source, bytes):
        return _read_data(source, None, limits)
    try:
        if source.is_dir():
            return _read_bundle(list_folder(source, limits), limits)
        with source.open("rb") as file:
            _check_size(os.fstat(file.fileno()).st_size, limits)
            data = file.read(limits.size + 1)
    except OSError as error:
        raise UnreadableError((error.strerror or str(error)).lower()) from error
    return _read_data(data, source, limits)


def _read_data(packed: bytes, path: Path | None, limits: Limits) -> Document:
    _check_size(len(packed), limits)
    data = decompress(packed, limits)
    if is_archive(data):
        return _read_bundle(unpack(data, limits), limits)
    if _PDF.match(data):
        return _read_pdf(data, limits)
    if _JATS.match(data):
        return read_jats(data)
    for cause, signature in _NOT_PAPERS.items():
        if signature.match(data):
            raise UnreadableError(cause)
    if path is not None and data is packed:
        return _read_latex(Bundle.around(path), limits)
    return _read_latex(Bundle({_SINGLE_FILE: data}, main=_SINGLE_FILE), limits)


def _check_size(size: int, limits: Limits) -> None:
    if size > limits.size:
        raise UnreadableError(f"it is larger than the limit of {limits.size / MEGABYTE:g} MB")


def _read_bundle(bundle: Bundle, limits: Limits) -> Document:
    try:
        return _read_latex(bundle, limits)
    except UnreadableError:
        # Some submissions are a PDF in an archive, or a TeX wrapper that only includes one.
        pdf = bundle.wrapped_pdf()
        if pdf is None:
            raise
        return _read_pdf(pdf, limits)


def _read_latex(bundle: Bundle, limits: Limits) -> Document:
    # Each reader is loaded when first needed: a paper seldom needs both, and they import slowly.
    from papertide.parsing.latex.assembly import read_latex

    return read_latex(bundle, limits)


def _read_pdf(data: bytes, limits: Limits) -> Document:
    from papertide.parsing.pdf import read_pdf

    return read_pdf(data, limits)


if __name__ == "__main__":
    serve()
