import pytest

from picoline.language.czech import detection
from picoline.language.czech.detection import looks_czech


@pytest.mark.parametrize(
    "text",
    [
        "cukrovka leky",
        "bolest hlavy",
        "Pomáhá metformin?",
        "deti s astmatem",
        "nevim",
        "ok diky",
        "jen RCT",
        "od 2019",
        "zpet",
        "metformin u PCOS",
        "zelezo per os",
        "ano",
        "ne",
        "P: dospělí",
        "Cukrovka",
        "RAKOVINA PLIC",
        "metformin u diabetu",
        "pac. s FiS",
        "zmen populaci na deti",
        "Účinnost apixabanu",
    ],
)
def test_czech_is_recognised(few_names, text):
    assert looks_czech(text, few_names)


@pytest.mark.parametrize(
    "text",
    [
        "Sjögren syndrome",
        "Ménière disease",
        "Guillain-Barré",
        "pro BNP",
        "jak inhibitors vitiligo",
        "Jak2 mutation",
        "tele rehab",
        "a to u",
        "café au lait spots",
        "no",
        "",
        "metformin vs placebo",
        "male nose",
        "P: adults",
        "Dvořák et al",
        "angina pectoris",
        "vitamin D",
        "Chédiak-Higashi",
        "Šimek criteria",
        "diabetes mellitus",
        "skip",
        "ok",
        "elderly",
        "pro re nata",
        "stare",
        "PICO",
        "none",
        "ventolin inhaler",
        "rehab early",
        "do nothing",
        "start over",
        "protein s deficiency",
    ],
)
def test_english_is_never_taken_for_czech(few_names, text):
    assert not looks_czech(text, few_names)


def test_plain_english_loads_no_glossary(few_names, monkeypatch):
    monkeypatch.delattr(detection, "lexicon")
    assert not looks_czech("does metformin help old people with diabetes?", few_names)
