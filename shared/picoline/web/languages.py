"""The interface's three languages, and their direction."""

import re

from flask import request
from markupsafe import Markup, escape

from picoline.core.messages import translated
from picoline.language.rendering import Language
from picoline.web.routing import API

NAMES: dict[Language, str] = {"en": "English", "cs": "Čeština", "he": "עברית"}
COOKIE = "picoline_language"
HEADER = "Picoline-Language"

_HEBREW = re.compile(r"[\u0590-\u05ff]")
_NOT_HEBREW = re.compile(r"[^\u0590-\u05ff\n]+")
_EDGE = " \t,.;:!?-־\"'“”"
_BRACKETS = {"(": ")", ")": "("}


def chosen() -> Language:
    """The one picked on a page, else the browser's."""
    accepted = [tag.lower().partition("-")[0] for tag, quality in request.accept_languages if quality]
    wanted = [request.cookies.get(COOKIE), *accepted]
    return next((code for each in wanted for code in NAMES if code == each), "en")


def of_reader() -> Language | None:
    """None for a program, which gets English. A page's script names its language in a header."""
    if HEADER in request.headers:
        return next((code for code in NAMES if code == request.headers[HEADER]), "en")
    return None if request.path.startswith(API) else chosen()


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


def message(text: str, language: str, *, phrase: bool = False) -> Markup:
    """An error, warning or label, marked as foreign if it has no translation."""
    shown = translated(text, language, phrase=phrase)
    if shown == text and language != "en" and not _HEBREW.search(text):
        return Markup('<bdi lang="en" dir="ltr">{}</bdi>').format(text)
    return in_order(shown, language)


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
