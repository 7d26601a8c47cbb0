"""The manual's examples run, and its links lead somewhere."""

import json
import re
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

from balloon_app.view import offline

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.fixture
def examples(tmp_path, monkeypatch):
    """The script that runs them, in an empty folder. To save time, they draw a tenth as wide."""
    (folder := tmp_path / "examples").mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setattr(offline, "checked_size", lambda size: (size[0] // 10, size[1] // 10))
    return SimpleNamespace(**runpy.run_path(str(ROOT / "scripts/make_assets/examples.py")))


@pytest.mark.parametrize(
    "page",
    ["README.md", *(f"docs/{name}.md" for name in ("library", "view", "experiments", "examples", "sewing"))],
)
def test_examples_run_in_order_and_the_page_shows_what_they_draw(page, examples):
    text = (ROOT / page).read_text("utf-8")
    assert "```python" in text
    examples.run_page(ROOT / page)
    drawn = {examples.kept_as(path).name for path in Path().iterdir()}
    assert drawn == set(re.findall(r"images/(example-.*?)\)", text))


def test_the_notebook_runs_and_prints_what_it_has_stored(examples):
    def outputs(notebook):
        every = [output for cell in notebook["cells"] for output in cell.get("outputs", ())]
        text = "".join(line for output in every for line in output.get("text", ()))
        return [list(output.get("data", ())) for output in every], [
            float(one) for one in re.findall(r"-?\d+\.?\d*", text)
        ]

    notebook = json.loads(examples.NOTEBOOK.read_text("utf-8"))
    stored_kinds, stored_numbers = outputs(notebook)
    examples.run_notebook(notebook)
    kinds, numbers = outputs(notebook)
    assert kinds == stored_kinds and ["image/jpeg"] in kinds and ["text/html"] in kinds
    assert numbers == pytest.approx(stored_numbers, rel=0.1, abs=0.15)


def test_the_library_pages_name_no_internal_module():
    for name in ("library", "view", "experiments", "examples", "sewing"):
        text = (ROOT / "docs" / f"{name}.md").read_text("utf-8")
        assert re.findall(r"\b(?:making|physics|mesh|scene|toy|base)\.(?!md\b)[a-z_]+\.\w+", text) == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_pictures_exist(page):
    targets = re.findall(r'(?:\]\(|src=")(?!https?:)([^)"#]+)', page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_to_sections_find_their_headings(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)\)", page.read_text("utf-8"))
    assert [link for link in links if link[1] not in anchors(page.parent / (link[0] or page.name))] == []


def test_the_readme_lists_every_page():
    listed = re.findall(r"^\| \[.*?\]\(docs/(.*?)\)", PAGES[0].read_text("utf-8"), re.MULTILINE)
    assert sorted(listed) == [page.name for page in PAGES[1:]]


def test_the_scripts_and_tests_that_are_named_exist():
    text = "\n".join(page.read_text("utf-8") for page in PAGES)
    named = set(re.findall(r"\b(?:scripts|tests)/[\w/]+\.py", text))
    assert "scripts/run.py" in named
    assert sorted(name for name in named if not (ROOT / name).exists()) == []
