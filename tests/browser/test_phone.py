"""The sample project, walked on a phone."""

import pytest
from playwright.sync_api import expect

from picoline.core.projects import LOCAL_USER
from tests.browser.conftest import Workbench

PHONE = {"width": 375, "height": 720}
STEPS = ["question", "search", "library", "screening", "protocols", "studied"]
VIEWS = {
    "library": ["doubtful", "merged", "removed", "sources", "log"],
    "screening": ["results", "settings"],
    "studied": ["trials", "patient", "cohort"],
}


def assert_fits(workbench: Workbench):
    page = workbench.page
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], page.url


@pytest.mark.parametrize("language", ["cs", "he"])
def test_every_page_fits_and_every_step_says_what_it_is_for(workbench, language):
    workbench.project_id = workbench.app.sample_project.create(LOCAL_USER).id
    workbench.speak(language)
    workbench.page.set_viewport_size(PHONE)
    page = workbench.open("protocols")
    expect(page.locator("[id^=review-]")).to_have_count(4, timeout=90_000)
    purposes = set()
    for step in STEPS:
        purposes.add(workbench.open(step).locator(".purpose").inner_text())
        assert_fits(workbench)
    assert len(purposes) == len(STEPS)
    assert workbench.open("/").locator(".project > div").bounding_box()["width"] > 0.7 * PHONE["width"]
    article = next(iter(workbench.app.library.entries(workbench.project_id)))
    views = [f"{step}/{view}" for step, named in VIEWS.items() for view in named]
    for address in ["/", "team", f"library/articles/{article.id}", *views]:
        workbench.open(address)
        assert_fits(workbench)

    held = workbench.app.housekeeping.holdings(workbench.project_id).protocols
    original = next(each for each in held if each.replaced_by)
    workbench.open(f"protocols/changes?old={original.protocol_id}&new={original.replaced_by}")
    assert_fits(workbench)
    assert page.locator(".change p").first.bounding_box()["width"] > 0.7 * PHONE["width"]
    workbench.open("protocols/" + next(each.protocol_id for each in held if each.file_name.endswith(".pdf")))
    expect(page.locator("rect.selected").first).to_be_attached()
    assert_fits(workbench)
    expect(page.locator(".criterion[aria-current]")).to_be_in_viewport(ratio=0.9)
    page.click("[data-do=edit]")
    expect(page.locator("#editor textarea")).to_be_in_viewport(ratio=0.9)
