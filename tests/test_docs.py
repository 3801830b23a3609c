import re

from scripts.reference import PAGE, reference
from tests.support.command import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *(ROOT / "docs").rglob("*.md")]


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_reference_matches_the_code():
    assert PAGE.read_text(encoding="utf-8") == reference(), "run python -m scripts.reference"


def test_every_link_leads_somewhere():
    broken = []
    for page in PAGES:
        for link in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text(encoding="utf-8")):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {link}")
    assert broken == []


def test_every_file_that_the_docs_name_exists():
    path = re.compile(r"(?<!\[)`((?:ai|games|server|static|scripts|tests|benchmarks|examples)/[\w./-]*)`")
    named = {
        name
        for page in PAGES
        if page.name != "CHANGELOG.md"
        for name in path.findall(page.read_text(encoding="utf-8"))
    }
    assert "games/engine/step.py" in named
    assert [name for name in named if not (ROOT / name).exists()] == []
