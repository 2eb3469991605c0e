"""PubMed ids, labelled, linked or listed."""

import re

from picoline.literature.research.classifying.text import CUES, Text

MAX_DIGITS = 9
_AND = r"(?:and|or|nebo|a|i|ו-?|&)"
_LABELLED = re.compile(
    r"(?:(?<![a-z])(?:pmid[a-z]{0,2}|pubmed[ -]?ids?|pubmed(?=:? ?\d{5}))"
    r"[ :#=.(\[-]{0,4}(?:cislo |c\. ?|no\. ?)?"
    r"|pubmed\.(?:ncbi\.nlm\.nih\.)?gov/|ncbi\.nlm\.nih\.gov/(?:m/)?pubmed/|europepmc\.org/\w{1,10}/med/)"
    r"(?P<id>\d+)(?!\w)|(?<!\d)(?P<tagged>\d+) ?\[(?:pmid|uid)\]"
)
_NEXT = re.compile(rf"(?: ?[,;/] ?| )(?:{_AND} ?)?(\d+)(?![\w%]| (?:{CUES.any('units')})\b)")
_ENDS_AN_ITEM = re.compile(rf" ?(?:$|[,;?)]|\.(?!\d)|{_AND} ?\d)")
_BARE = re.compile(rf"\d{{7,8}}(?:[ ,;]{{1,3}}(?:{_AND} ?)?\d{{7,8}})*")


def labelled_pmids(text: Text) -> list[str]:
    """Each number whole, however long."""
    found: list[str] = []
    for match in _LABELLED.finditer(text.folded):
        found.append(match["id"] or match["tagged"])
        end = match.end()
        while (following := _NEXT.match(text.folded, end)) and _is_listed(following):
            found.append(following[1])
            end = following.end()
    return _distinct(found)


def bare_pmids(topic: str) -> list[str]:
    """A topic of nothing but numbers too long for a year, and not round like a dose."""
    numbers = re.findall(r"\d+", topic) if _BARE.fullmatch(topic) else []
    return [] if any(number.endswith("00000") for number in numbers) else _distinct(numbers)


def is_pmid(number: str) -> bool:
    return number.isascii() and len(number) <= MAX_DIGITS and number != "0"


def _is_listed(match: re.Match[str]) -> bool:
    if len(match[1]) > 4:
        return True
    return not re.fullmatch(r"(?:19|20)\d\d", match[1]) and bool(
        _ENDS_AN_ITEM.match(match.string, match.end())
    )


def _distinct(numbers: list[str]) -> list[str]:
    return list(dict.fromkeys(number.lstrip("0") or "0" for number in numbers))
