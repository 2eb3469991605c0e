def test_the_language_switch_turns_the_page_right_to_left(workbench):
    page = workbench.open("/")
    page.get_by_role("button", name="עברית").click()
    page.wait_for_selector("html[lang=he][dir=rtl]")
    workbench.assert_accessible()


def test_the_page_says_how_to_turn_on_gemini(workbench):
    page = workbench.open("/")
    page.get_by_text("Engine: rules").click()
    assert page.get_by_text("GEMINI_API_KEY").is_visible()
