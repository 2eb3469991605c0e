"""What is left of a message once its filters and its request's wording are gone."""

import re
from typing import NamedTuple

from picoline.literature.research.classifying.text import CUES, TAKEN, Text, whole

_STRETCH = re.compile(f"[^{TAKEN}]+")
_WORD = re.compile(r"[^\s,;:.?!()\"„“”]+")
_OPENING = CUES.any("asking", "qualities", "padding", "links")
_CLOSING = CUES.any("padding", "links", "about")


class Topic(NamedTuple):
    text: str
    wording: str
    """The folded words that were dropped around it."""


def read_topic(text: Text) -> Topic:
    """Trims each stretch between the words already taken from its ends, and never inside."""
    kept: list[str] = []
    dropped: list[str] = []
    shouted = text.original.isupper()
    for stretch in _STRETCH.finditer(text.folded):
        words = list(_WORD.finditer(text.folded, *stretch.span()))
        first = _first_of_topic(text, words, shouted)
        last = _last_of_topic(text, words, first, shouted, followed=stretch.end() < len(text.folded))
        dropped += [word[0] for word in (*words[:first], *words[last:])]
        if first < last:
            if kept and first and whole(_CLOSING).fullmatch(words[first - 1][0]):
                first -= 1
            kept.append(_balanced(text.original[words[first].start() : words[last - 1].end()]))
    topic = " ".join(kept)
    return Topic(topic if any(letter.isalnum() for letter in topic) else "", " ".join(dropped))


def _first_of_topic(text: Text, words: list[re.Match[str]], shouted: bool) -> int:
    for place, word in enumerate(words):
        if not shouted and _in_capitals(text, word):
            return place
        about = whole(CUES.any("about")).match(text.folded, word.start())
        if about and not text.folded.startswith("-", about.end()):
            place += len(about[0].split())
            return place + (place < len(words) and words[place][0] == "the")
        if word[0] != "-" and not whole(_OPENING).fullmatch(word[0]):
            return place
    return len(words)


def _last_of_topic(text: Text, words: list[re.Match[str]], first: int, shouted: bool, followed: bool) -> int:
    closing = whole(f"{_CLOSING}|{CUES.any('qualities')}" if followed else _CLOSING)
    last = len(words)
    while last > first and (words[last - 1][0] == "-" or closing.fullmatch(words[last - 1][0])):
        word = words[last - 1]
        is_letter = len(word[0]) == 1 and (
            (not shouted and text.original[word.start()].isupper())
            or (
                last > 1
                and word[0] in "ak"
                and whole(CUES.any("takes_a_letter")).fullmatch(words[last - 2][0])
            )
        )
        if is_letter or (not shouted and _in_capitals(text, word)):
            break
        last -= 1
    return last


def _in_capitals(text: Text, word: re.Match[str]) -> bool:
    """ALL, MI and CO are topics, though PubMed is not."""
    return len(word[0]) > 1 and text.original[slice(*word.span())].isupper()


def _balanced(text: str) -> str:
    if text.count("(") != text.count(")"):
        text = f"{text})" if text.count("(") > text.count(")") else text.replace(")", "", 1)
    return text
