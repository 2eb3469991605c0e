import re

import pytest

from picoline.web.languages import HEADER, in_order


@pytest.mark.parametrize(
    ("text", "isolated"),
    [
        ("חולים עם eGFR < 30 הוצאו [2].", ["eGFR &lt; 30", "[2]"]),
        ("PICO היא מסגרת", ["PICO"]),
        ("אוכלוסייה: adults (מבוגרים)", ["adults"]),
        ("מדד (HbA1c) ירד", ["(HbA1c)"]),
        ("ציון -2.5 לכל היותר", ["-2.5"]),
        ("<b>שלום</b>", ["&lt;b&gt;", "&lt;/b&gt;"]),
    ],
)
def test_signs_keep_their_order_inside_hebrew(text, isolated):
    marked = in_order(text, "he")
    assert re.findall('<bdi dir="ltr">(.*?)</bdi>', marked) == isolated
    assert marked.striptags() == text


def test_direction_follows_the_chosen_language(client):
    assert '<html lang="cs" dir="ltr">' in client.get("/", headers={"Accept-Language": "cs-CZ,cs"}).text
    assert '<html lang="he"' in client.get("/", headers={"Accept-Language": "de,he-IL;q=0.8,en;q=0.5"}).text
    client.post("/language", data={"language": "he"})
    assert '<html lang="he" dir="rtl">' in client.get("/", headers={"Accept-Language": "cs"}).text


@pytest.mark.parametrize("back", ["//site.example", "https://site.example", "/\\site.example"])
def test_choosing_a_language_never_leads_off_the_site(client, back):
    assert client.post("/language", data={"language": "he", "back": back}).status_code == 422


def test_a_browser_that_is_not_signed_in_is_told_how(site):
    reply = site.test_client().get("/", headers={"Accept": "text/html"})
    assert (reply.status_code, "./run serve" in reply.text) == (401, True)


def test_only_the_assets_are_served_as_assets(site):
    statuses = [
        site.test_client().get(f"/assets?name={name}").status_code for name in ("app.js", "../site.py")
    ]
    assert statuses == [200, 404]


@pytest.mark.parametrize(
    ("headers", "detail"),
    [
        ({"Accept-Language": "cs"}, "name: String should have at least 1 character."),
        ({"Picoline-Language": "en"}, "Name: Fill this in."),
        ({"Picoline-Language": "cs"}, "Název: Vyplňte toto pole."),
        ({"Picoline-Language": "xx"}, "Name: Fill this in."),
    ],
)
def test_only_a_pages_script_gets_a_refusal_in_the_readers_words(client, headers, detail):
    client.post("/language", data={"language": "he"})
    assert client.post("/api/v1/projects", json={"name": ""}, headers=headers).json == {"detail": detail}


def test_a_program_gets_english_errors_and_warnings_whatever_the_browser_prefers(client, project_id):
    client.post("/language", data={"language": "he"})
    czech, address = {"Accept-Language": "cs"}, f"/api/v1/projects/{project_id}/strategy"
    assert client.get(address, headers=czech).json["detail"].startswith("This project has no search")
    reply = client.put(address, json={"text": "gout[tiab] AND"}, headers=czech)
    assert reply.json["warnings"] == ["Line 1: AND has nothing after it, and was ignored."]


def test_a_name_that_a_person_gave_a_line_stays(client, project_id):
    address = f"/api/v1/projects/{project_id}/strategy"
    revision = client.put(address, json={"text": "gout[tiab]"}).json["revision"]
    for label in ("Line of therapy", "Old: Population", "on insulin", "A → B", "title"):
        line = {"text": "gout[tiab]", "label": label, "revision": revision}
        revision = client.put(f"{address}/lines/1", json=line).json["revision"]
        page = client.get(f"/projects/{project_id}/search", headers={"Accept-Language": "cs"})
        assert f"<bdi>{label}</bdi>" in page.text


@pytest.mark.parametrize("language", ["cs", "he"])
def test_the_warnings_of_a_comparison_and_a_library_search_hold_no_english(
    client, project_id, upload, run_jobs, language
):
    upload(b"1. Age over 18 years\n2. Cohort 7\n")
    run_jobs()
    client.post("/language", data={"language": language})
    compared = client.get(f"/projects/{project_id}/studied").text
    asked = {"by": "query", "text": "(gout AND x[foo] OR ca*"}
    searched = client.get(f"/projects/{project_id}/library", query_string=asked).text
    for shown in (compared, searched):
        notices = re.findall(r'class="notice warn">(.*?)</(?:p|details)>', shown, re.S)
        assert notices
        assert not re.findall(r"\b(?:the|was|were|is|has|needs)\b", " ".join(notices))


def test_a_bound_is_shown_without_a_needless_fraction(client, project_id, upload):
    form = {"trial": upload().json["protocol_id"], "age": "500"}
    reply = client.post(f"/projects/{project_id}/studied/patient", data=form, headers={HEADER: "cs"})
    assert reply.json["detail"] == "Věk: Zadejte 130 nebo méně."
