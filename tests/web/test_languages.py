import re

import pytest

from picoline.web.languages import in_order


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
