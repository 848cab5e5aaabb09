"""What a download may turn out to be, and what it may not reach."""

import gzip
import io
import tarfile
import zipfile

import pytest

from papertide.core.errors import InputError
from papertide.parsing import Limits, parse_bytes, parse_file

BODY = "The tide comes in twice a day."


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def texts(document):
    return [paragraph.text for paragraph in document.paragraphs]


@pytest.mark.parametrize("kind", ["w", "w:gz", "w:bz2", "w:xz", "twice", "zip", "gzip", "bare"])
def test_every_packing_gives_the_same_paper(kind, tar, article):
    files = {"paper.tex": article(BODY)}
    source = files["paper.tex"].encode()
    others = {
        "twice": gzip.compress(tar(files)),
        "zip": zipped(files),
        "gzip": gzip.compress(source),
        "bare": source,
    }
    document = parse_bytes(others.get(kind) or tar(files, kind), "misleading.pdf")
    assert (document.format, document.title, texts(document)) == ("latex", "Tides", [BODY])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"<!DOCTYPE html><html><body>Not found</body></html>", "web page"),
        (gzip.compress(b"%!PS-Adobe-2.0\n"), "PostScript"),
        (gzip.compress(b"%auto-ignore\n"), "withdrawn"),
        (b"%PDF-1.5\nand nothing more", "PDF is damaged"),
        (b"Notes on C:\\data, not a paper.", "no TeX document"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "no TeX document"),
        (zipped({"word/document.xml": "<w/>"}), "Word document"),
        (rb"\documentclass{article}\begin{document}\input{gone}\end{document}", "input files"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_paper_has_a_named_cause(data, cause):
    with pytest.raises(InputError, match=f"^Cannot parse download: .*{cause}"):
        parse_bytes(data, "download")


@pytest.mark.parametrize("mode", ["w", "w:gz"])
def test_a_download_cut_short_is_refused(mode, tar, article):
    data = tar({"main.tex": article(" ".join(map(str, range(20_000))))}, mode)
    with pytest.raises(InputError, match="cut short"):
        parse_bytes(data[: len(data) // 2], "download")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.tex"):
        parse_file(tmp_path / "absent.tex")


@pytest.mark.parametrize(
    ("limits", "cause"),
    [
        (Limits(size=100_000), "unpacks to over"),
        (Limits(size=10), "larger than"),
        (Limits(files=2), "2 files"),
        (Limits(text_size=50), "expand to over"),
    ],
)
def test_limits_are_enforced(limits, cause, tar, article):
    files = {"main.tex": article(BODY), "a.dat": "0" * 200_000, "b.dat": ""}
    for data in (tar(files), zipped(files)):
        with pytest.raises(InputError, match=cause):
            parse_bytes(data, "download", limits)


def test_braces_that_only_open_are_refused(article):
    with pytest.raises(InputError, match="1,000 braces"):
        parse_bytes(article("\\textbf{" * 50_000).encode(), "download")


def test_a_folder_and_its_main_file_both_follow_inputs(tmp_path, article):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "one.tex").write_text(BODY)
    (tmp_path / "main.tex").write_text(article(r"\input{parts/one}"))
    assert texts(parse_file(tmp_path)) == texts(parse_file(tmp_path / "main.tex")) == [BODY]


def test_nothing_outside_a_folder_is_read(tmp_path, article):
    secret, folder = tmp_path / "secret.tex", tmp_path / "paper"
    secret.write_text("Private words.")
    folder.mkdir()
    (folder / ".hidden.tex").write_text("Private words.")
    (folder / "link.tex").symlink_to(secret)
    (folder / "up").symlink_to(tmp_path)
    names = ["../secret", secret.as_posix(), "link", "up/secret", ".hidden"]
    inputs = "".join(rf"\input{{{name}}}" for name in names)
    (folder / "main.tex").write_text(article(BODY + inputs))
    for source in (folder, folder / "main.tex"):
        document = parse_file(source)
        assert texts(document) == [BODY]
        assert sum("is not in the source" in warning for warning in document.warnings) == len(names)


def test_an_archive_neither_writes_nor_follows_links(tmp_path, tar, article):
    secret, planted = tmp_path / "secret.tex", tmp_path / "planted.tex"
    secret.write_text("Private words.")
    figure = r"\begin{figure}\includegraphics{../../secret.png}\caption{A.}\end{figure}"
    packed = io.BytesIO(
        tar({"main.tex": article(BODY + r"\input{link}" + figure), str(planted): "x"}, "w")
    )
    with tarfile.open(fileobj=packed, mode="a") as archive:
        link = tarfile.TarInfo("link.tex")
        link.type, link.linkname = tarfile.SYMTYPE, str(secret)
        archive.addfile(link)
    document = parse_bytes(packed.getvalue(), "download")
    assert texts(document) == [BODY]
    assert document.figures[0].images == ("secret.png",)
    assert not planted.exists()


@pytest.mark.parametrize("name", ["sample", "paper.final", "src/ms.TEX"])
def test_the_main_file_is_found_among_longer_ones(name, tar, article):
    padding = "Other words. " * 200
    files = {
        name: article(BODY),
        "rebuttal.tex": article(padding, r"\title{Our answers}"),
        "extra.tex": article(padding, r"\title{Supplementary Material for Tides}"),
        "manual.tex": article(padding, r"\title{Formatting Instructions for Authors}"),
        "plot.tex": article(padding).replace("article", "standalone"),
        "fragment.tex": r"\section{Loose} " + padding,
    }
    assert texts(parse_bytes(tar(files), "download")) == [BODY]


@pytest.mark.parametrize(
    "readme",
    [
        {"00README.json": '{"sources": [{"filename": "b.tex", "usage": "toplevel"}]}'},
        {"00README.XXX": "b.tex toplevelfile\n"},
    ],
)
def test_the_submitter_can_name_the_main_file(readme, tar, article):
    files = {"a.tex": article("Other words. " * 50), "b.tex": article(BODY), **readme}
    assert texts(parse_bytes(tar(files), "download")) == [BODY]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("latin-1", "Schrödinger met Poincaré at a café in Genève."),
        ("cp1252", "The “tide” is high – and it’s rising."),
        ("cp1251", "Мы изучаем свойства случайных графов и доказываем теорему."),
        ("gbk", "我们研究随机图的性质，并证明了一个定理。"),
        ("utf-8-sig", "Łódź lies far from the sea."),
    ],
)
def test_the_bytes_decide_the_encoding(encoding, text, article):
    source = article(text, r"\usepackage[utf8]{inputenc}")
    assert texts(parse_bytes(source.encode(encoding), "download")) == [text]


def test_a_bare_carriage_return_ends_a_comment(article):
    source = article("% a comment\nOne sentence.\n\nAnother one.").replace("\n", "\r")
    assert texts(parse_bytes(source.encode(), "download")) == ["One sentence.", "Another one."]


def test_a_wrapped_pdf_is_read_in_place_of_its_wrapper(tar, article, make_pdf):
    pdf = make_pdf([(72, 80, "Tides of the North", 18), (72, 120, BODY + " " + BODY)])
    wrapper = {"main.tex": article(r"\includepdf[pages=-]{real.pdf}")}
    assert parse_bytes(tar({**wrapper, "real.pdf": pdf}), "x").title == "Tides of the North"
    with pytest.raises(InputError, match="only wraps a PDF"):
        parse_bytes(tar(wrapper), "x")
