"""The spellings and truncations to print for a name, since a database compares no keys."""

import re

from picoline.language.abbreviations import is_abbreviation

_AMERICAN_BRITISH = [
    (re.compile(american), british)
    for american, british in (
        (r"(?<![oa])(edema|esophag|estrogen|estradiol)", r"o\1"),
        (r"hem(?=o|at)(?<!chem)(?<!them)", "haem"),
        (r"(?<=[a-z]{2})(?<!a)(?<!acad)(?<!epid)(?<!pand)(?<!end)(?<!syst)emi(?=[ac])", "aemi"),
        (r"(?<!a)(pediatr|pedic)", lambda found: "pa" + found[1][1:]),
        (r"\banesth", "anaesth"),
        (r"\bgynec", "gynaec"),
        (r"\bcesar", "caesar"),
        (r"\bceliac", "coeliac"),
        (r"\bfec(?=al|es)", "faec"),
        (r"\bfet(?=al|us)", "foet"),
        (r"(rrh|pn)ea", r"\1oea"),
        (r"\b(tumo|behavio|colo(?=r\b)|labo(?=r\b))r", r"\1ur"),
        (r"(?<=[a-z]{3})iz(?=ation|e|ing)", "is"),
        (r"\bfiber", "fibre"),
        (r"\b(model|counsel|label)(?=ing|ed)", r"\1l"),
    )
]
_ENDING = re.compile(r"(?:ations?|ating|ated|ies|ing|ions?|(?<!log)ic|is|es|ed|us|um|al|[aesy])$")
_ADJECTIVES = [
    (re.compile(noun), adjective)
    for noun, adjective in (
        (r"((?:cirrh|fibr|scler|sten|thromb|necr|psych|por|nephr|kyph|scoli|acid|cyan)o)sis$", r"\1tic"),
        (r"psoriasis$", "psoriatic"),
        (r"(?<=[a-z]{3})lysis$", "lytic"),
        (r"(?<=[a-z]{3})(?:epsy|epsia)$", "eptic"),
        (r"plasia$", "plastic"),
        (r"(kin|par|esth)esi[as]$", r"\1etic"),
        (r"(?<=[a-z]{3})exia$", "ectic"),
    )
]
_SHORTEST_STEM = 6
_SHORTEST_WILDCARD = 5
"""PubMed allows four letters, but pain* also finds paint, and hair* hairpin."""


def british(text: str) -> str:
    for pattern, replacement in _AMERICAN_BRITISH:
        text = pattern.sub(replacement, text)
    return text


def american(text: str) -> str:
    """Only a change that `british` would undo, which spares "aerobic", "four" and "exercise"."""
    for pattern, replacement in (
        (r"[ao]e", "e"),
        ("our", "or"),
        ("is(?=ation|ed)", "iz"),
        ("fibre", "fiber"),
        ("ell(?=ing|ed)", "el"),
    ):
        if british(changed := re.sub(pattern, replacement, text)) == british(text):
            text = changed
    return text


def _singular(word: str) -> str:
    """A real word, which a key need not be."""
    if len(word) > 4 and word.endswith("ies") and word not in ("caries", "rabies", "scabies", "species"):
        return word[:-3] + "y"
    if word.endswith(("sses", "xes", "ches", "shes")) and not word.endswith("aches"):
        return word[:-2]
    keeps_its_s = word.endswith(("ss", "us", "sis", "tis", "ies", "diabetes", "herpes")) or word == "aids"
    return word[:-1] if len(word) > 3 and word.endswith("s") and not keeps_its_s else word


def spellings(phrase: str, *, truncate: bool = True) -> list[str]:
    """What to search for a name: each spelling, its last word truncated where that is safe."""
    if is_abbreviation(phrase):
        return [phrase]
    both = dict.fromkeys([american(phrase.lower()), british(phrase.lower())])
    return [form for each in both for form in (_endings(each) if truncate else [each])]


def adjectives(noun: str) -> list[str]:
    """Forms that truncation misses, because the stem changes: cirrhosis and cirrhotic."""
    lower = noun.lower()
    return [f"{rule.sub(ending, lower)}*" for rule, ending in _ADJECTIVES if rule.search(lower)][:1]


def _endings(phrase: str) -> list[str]:
    last = re.split(r"[ -]", phrase)[-1]
    start = phrase.removesuffix(last)
    if not last.isalpha() or len(last) < 3:
        return [phrase]
    stem = _ENDING.sub("", last)
    if len(stem) >= _SHORTEST_STEM + (not start and last.endswith(("ion", "ions", "al", "ing", "ed"))):
        return [f"{start}{stem}*"]
    if last.endswith("sis") and len(stem) >= _SHORTEST_WILDCARD:
        return [f"{start}{stem}*"]
    one = _singular(last)
    if len(one) >= (4 if start else _SHORTEST_WILDCARD):
        if re.search("[^aeiou]y$", one) and one != "safety":
            return (
                [f"{start}{one[:-1]}*"] if start and len(one) > 4 else [start + one, f"{start}{one[:-1]}ies"]
            )
        return [f"{start}{one}*"]
    return [start + one] if one.endswith("s") else [start + one, f"{start}{one}s"]
