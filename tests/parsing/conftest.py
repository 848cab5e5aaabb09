import io
import tarfile

import pytest

from papertide.parsing.child import read_source


def _tar(files, mode="w:gz"):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=mode) as archive:
        for name, content in files.items():
            data = content.encode() if isinstance(content, str) else content
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return packed.getvalue()


def _article(body, preamble=r"\title{Tides}"):
    return (
        f"\\documentclass{{article}}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"
    )


@pytest.fixture(scope="session")
def tar():
    return _tar


@pytest.fixture(scope="session")
def article():
    return _article


@pytest.fixture(scope="session")
def latex():
    """Parse an article with this body, among any other files."""

    def parse(body, preamble=r"\title{Tides}", files=None):
        return read_source(_tar({"main.tex": _article(body, preamble), **(files or {})}))

    return parse


@pytest.fixture(scope="session")
def prose(latex):
    """The text of a section with this body, one line for each paragraph."""

    def render(body, preamble="", files=None):
        document = latex(f"\\section{{Start}}\n{body}", preamble, files)
        return "\n".join(paragraph.text for paragraph in document.paragraphs)

    return render


@pytest.fixture(scope="session")
def make_pdf():
    """A PDF from pages of `(x, y, text)`, or `(x, y, text, size, font)`; y grows downwards."""
    fonts = {"roman": "Times-Roman", "bold": "Times-Bold", "italic": "Times-Italic"}
    resources = "".join(
        f"/{key}<</Type/Font/Subtype/Type1/BaseFont/{name}/Encoding/WinAnsiEncoding>>"
        for key, name in fonts.items()
    )

    def draw(x, y, text, size=10, font="roman", matrix="1 0 0 1"):
        return (
            f"BT /{font} {size} Tf {matrix} {x} {792 - y} Tm <{text.encode('cp1252').hex()}> Tj ET"
        )

    def make(*pages):
        kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
        objects = [
            "<</Type/Catalog/Pages 2 0 R>>",
            f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        ]
        for page in pages:
            stream = "\n".join(draw(*item) for item in page)
            objects += [
                f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents {len(objects) + 2} 0 R"
                f"/Resources<</Font<<{resources}>>>>>>",
                f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
            ]
        text, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
        for number, content in enumerate(objects, 1):
            table += f"{len(text):010} 00000 n \n"
            text += f"{number} 0 obj\n{content}\nendobj\n"
        trailer = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(text)}\n%%EOF"
        return (text + table + trailer).encode()

    return make
