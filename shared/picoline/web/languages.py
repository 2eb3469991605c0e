"""The interface's three languages, through gettext."""

import gettext
import io
import re
from functools import cache
from pathlib import Path

from flask import request
from markupsafe import Markup, escape

from picoline.language.rendering import Language

NAMES: dict[Language, str] = {"en": "English", "cs": "Čeština", "he": "עברית"}
COOKIE = "picoline_language"
LOCALES = Path(__file__).with_name("locales")

_PLURALS = {"cs": "nplurals=3; plural=n==1 ? 0 : n>=2 && n<=4 ? 1 : 2;", "he": "nplurals=2; plural=n != 1;"}
_NOT_HEBREW = re.compile(r"[^\u0590-\u05ff\n]+")
_EDGE = " \t,.;:!?-־\"'“”"
_BRACKETS = {"(": ")", ")": "("}


def chosen() -> Language:
    """The one picked on a page, else the browser's."""
    wanted = request.cookies.get(COOKIE) or request.accept_languages.best_match(list(NAMES))
    return next((code for code in NAMES if code == wanted), "en")


def direction(language: str) -> str:
    return "rtl" if language == "he" else "ltr"


@cache
def catalogue(language: Language) -> gettext.NullTranslations:
    """Compiled on first use from the .po files, one for each page, so that there is no build step."""
    if language == "en":
        return gettext.NullTranslations()
    import polib

    merged = polib.POFile()
    merged.metadata = {"Content-Type": "text/plain; charset=UTF-8", "Plural-Forms": _PLURALS[language]}
    for path in sorted((LOCALES / language).glob("*.po")):
        merged.extend(polib.pofile(str(path), encoding="utf-8"))
    return gettext.GNUTranslations(io.BytesIO(merged.to_binary()))


def in_order(text: object, language: str) -> Markup:
    """Escaped text whose signs and Latin runs, such as "eGFR < 30" or "[2]", keep their order amid Hebrew."""
    plain = str(text)
    if language != "he":
        return escape(plain)
    parts: list[str] = []
    done = 0
    for run in _NOT_HEBREW.finditer(plain):
        core = _core(run[0])
        if any(letter.isalnum() for letter in core):
            start = run.start() + run[0].index(core)
            parts += [escape(plain[done:start]), Markup('<bdi dir="ltr">{}</bdi>').format(core)]
            done = start + len(core)
    return Markup("").join([*parts, escape(plain[done:])])


def _core(run: str) -> str:
    """Without the punctuation at its edges that belongs to the Hebrew sentence."""
    core = run.strip(_EDGE)
    if core[:1].isdigit() and run.startswith(" -" + core):
        core = "-" + core
    if core[-1:] in _BRACKETS and (core[-1] == "(" or core.count(")") > core.count("(")):
        core = core[:-1].rstrip(_EDGE)
    if core[:1] in _BRACKETS and (core[0] == ")" or core.count("(") > core.count(")")):
        core = core[1:].lstrip(_EDGE)
    return core
