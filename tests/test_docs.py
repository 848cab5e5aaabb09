import re
from pathlib import Path

from papertide.config import KEYS

ROOT = Path(__file__).parents[1]


def test_every_setting_is_documented():
    page = (ROOT / "docs/settings.md").read_text(encoding="utf-8").partition("## Settings")[2]
    assert re.findall(r"^\| `(.+?)` \|", page, re.MULTILINE) == list(KEYS)


def test_links_between_pages_lead_somewhere():
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / link).exists(), f"{page.name} links to {link}"
