import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from picoline.core.ports.articles import Article
from picoline.literature.library.formats.exporting import export
from picoline.wiring import App
from tests.browser.conftest import MARKUP

GOUT = Article(pmid="1", title="Colchicine for gout flares", abstract="Pain fell by half.", retracted=True)
ASTHMA = [
    Article(pmid=None, title=f"Asthma in town number {number}", publication_date="2020")
    for number in range(22)
]
DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.querySelector(".drop").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


@pytest.fixture(autouse=True)
def keywords_only(monkeypatch):
    """So that no embedding model is downloaded, whichever extras are installed."""
    monkeypatch.setattr(App, "embedder", None)


def file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def search(page, text, by="query"):
    page.check(f"#search [value={by}]")
    page.fill("#text", text)
    page.press("#text", "Enter")


def downloaded(page, link):
    with page.expect_download() as download:
        link.click()
    return Path(download.value.path()).read_text(encoding="utf-8")


def test_files_are_imported_with_a_report_then_browsed_exported_and_logged(workbench):
    page = workbench.open("library")
    ris = b"".join(export([GOUT, GOUT, *ASTHMA], "ris")) + b"TY  - JOUR\nPY  - 2001\nER  - \n"
    page.set_input_files("#files", [file("notes.txt", b"Buy milk"), file("embase.ris", ris)])
    expect(page.get_by_role("alert")).to_contain_text("notes.txt")
    for words in ("embase.ris", "Added: 23", "Merged as duplicates: 1", "was left out"):
        expect(page.locator("#imported")).to_contain_text(words)
    first = page.locator(".article").first
    expect(first).to_contain_text("Retracted")
    expect(page.get_by_text(GOUT.abstract)).to_be_hidden()
    first.get_by_text("Abstract").click()
    expect(page.get_by_text(GOUT.abstract)).to_be_visible()
    workbench.assert_accessible()
    exports = [downloaded(page, link) for link in page.locator(".exports a").all()]
    assert len({text for text in exports if GOUT.title in text}) == 5

    page.get_by_role("link", name="Next page").click()
    expect(page.locator(".article")).to_have_count(3)
    page.get_by_role("link", name="Read the log").click()
    expect(page.locator(".log-item")).to_have_count(16)
    expect(page.locator(".log-item").nth(14)).to_contain_text("24 read, 1 of them duplicates")
    assert "embase.ris" in downloaded(page, page.get_by_role("link", name="Download the log"))
    workbench.forgive(422)


def test_results_are_paged_and_an_article_is_removed_from_them(workbench):
    app = workbench.app
    app.library.add(workbench.project_id, [GOUT, *ASTHMA], source="test")
    app.strategies.paste(app.projects.named("Test project"), "gout[ti]")
    page = workbench.open("library")
    page.get_by_role("button", name="Use the project's strategy").click()
    expect(page.locator("#results h3")).to_have_text([GOUT.title])

    search(page, "asthma[ti]")
    page.get_by_role("button", name="Next page").click()
    expect(page.locator("#results .place")).to_have_text(["21", "22"])
    title = page.locator("#results h3").first.text_content()
    page.on("dialog", lambda dialog: dialog.accept())
    page.locator("#results .remove button").first.click()
    expect(page.locator("#results-title")).to_have_text("21 articles match")
    assert {each.title for each in ASTHMA} - {
        each.title for each in app.library.all(workbench.project_id)
    } == {title}

    search(page, "?", by="meaning")
    expect(page.get_by_role("alert")).to_have_text("The question has no words.")
    workbench.forgive(422)


def test_in_hebrew_a_dropped_file_is_searched_and_its_markup_stays_text(workbench):
    workbench.speak("he")
    page = workbench.open("library")
    marked = dict.fromkeys(("title", "abstract", "journal"), MARKUP) | {"pmid": "2", "authors": [MARKUP]}
    records = "\n".join([json.dumps(marked), GOUT.model_dump_json(), json.dumps({"pmid": MARKUP})])
    page.evaluate(DROP, ["<img src=x onerror=alert(1)>.jsonl", records])
    expect(page.locator("#articles-title")).to_have_text("2 מאמרים בספרייה")
    workbench.assert_markup_is_text()

    search(page, MARKUP, by="meaning")
    expect(page.locator("#results h3")).to_have_text([MARKUP])
    expect(page.locator("#results .notice")).to_contain_text("הדירוג הוא לפי מילות מפתח")
    workbench.assert_markup_is_text()
    workbench.assert_accessible()

    workbench.app.library.add(workbench.project_id, [GOUT], source=MARKUP)
    workbench.open("library/log")
    workbench.assert_markup_is_text()
    workbench.assert_accessible()
