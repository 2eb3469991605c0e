import re
from collections import defaultdict

import polib
import pytest

from picoline.web.languages import LOCALES, in_order
from picoline.web.rendering import environment


def phrases():
    english = environment("en")
    for name in english.list_templates():
        for _, _, message in english.extract_translations(english.loader.get_source(english, name)[0]):
            yield name, message if isinstance(message, str) else message[0]


def entries(language):
    return [entry for path in (LOCALES / language).glob("*.po") for entry in polib.pofile(str(path))]


@pytest.mark.parametrize("language", ["cs", "he"])
def test_every_phrase_is_translated_and_none_is_left_over(language):
    translated = {entry.msgid for entry in entries(language) if entry.translated()}
    assert [(name, phrase) for name, phrase in phrases() if phrase not in translated] == []
    assert translated - {phrase for _, phrase in phrases()} == set()


@pytest.mark.parametrize("language", ["cs", "he"])
def test_a_phrase_has_one_translation_that_invents_no_placeholder(language):
    meanings = defaultdict(set)
    for entry in entries(language):
        forms = (entry.msgstr, *entry.msgstr_plural.values())
        meanings[entry.msgid].add(forms)
        known = set(re.findall(r"%\(\w+\)", entry.msgid + entry.msgid_plural))
        assert set(re.findall(r"%\(\w+\)", " ".join(forms))) <= known, entry.msgid
    assert {phrase: forms for phrase, forms in meanings.items() if len(forms) > 1} == {}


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
