"""One person goes from a question to who was studied, and checks a cell against the protocol's page."""

import pytest
from playwright.sync_api import expect

from picoline.core.messages import catalogue
from tests.cloud.test_whole_chain import QUESTION, pubmed, registry  # noqa: F401 - fixtures

QUESTIONS = {"en": QUESTION, "he": "האם קולכיצין מפחית כאב אצל מבוגרים עם גאוט?"}


@pytest.fixture
def outside(pubmed, registry, monkeypatch):  # noqa: F811
    monkeypatch.setenv("PICOLINE_PUBMED_URL", pubmed.url)
    monkeypatch.setenv("PICOLINE_REGISTRY_URL", registry.api)


@pytest.mark.parametrize("language", QUESTIONS)
def test_a_question_leads_to_a_quote_on_a_protocols_page(outside, workbench, language):
    say = catalogue(language, "pages").gettext
    workbench.speak(language)
    page = workbench.open("/")

    def press(name):
        page.get_by_role("button", name=say(name), exact=True).click()

    def go(step):
        workbench.assert_accessible()
        page.locator(".steps").get_by_role("link", name=say(step)).click()

    page.get_by_label(say("Name of a new project")).fill("Gout")
    press("Create project")
    page.fill("#message", QUESTIONS[language])
    page.press("#message", "Enter")
    expect(page.locator("#field-intervention")).to_have_value("colchicine")

    go("Search")
    press("Build from the question")
    expect(page.locator("#lines")).to_contain_text('"Gout"[mh]')
    press("Run the full search")
    expect(page.get_by_text(say("Search complete"))).to_be_visible()

    go("Library")
    expect(page.get_by_role("heading", name="Low-dose colchicine in gout")).to_be_visible()

    go("Who was studied")
    press("Find the trials behind my library's papers")
    expect(page.locator(".linked")).to_have_count(3)
    expect(page.locator("[data-poll]")).to_have_count(0)
    page.get_by_role("link", name=say("Compare the trials")).click()
    page.locator("#topic").fill("dialysis")
    page.press("#topic", "Enter")
    excluded = catalogue(language, "messages").gettext("Excluded")
    page.get_by_role("row", name="dialysis").get_by_role("button", name=excluded).last.click()
    workbench.assert_accessible()
    page.get_by_role("dialog").get_by_role("link").click()

    expect(page.locator("main")).to_contain_text("Receiving dialysis")
    expect(page.locator("rect.selected")).to_have_count(1)
    workbench.assert_accessible()
