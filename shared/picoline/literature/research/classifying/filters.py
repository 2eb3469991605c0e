"""The journal, the kinds of article and how many are wanted."""

import re

from picoline.literature.research.classifying.text import CUES, NUMBER, TAKEN, Text, number_of, whole

_IN = r"(?:(?:in|from|v|ve|z|ze) (?:the )?|[במ]-?)"
_PUBLISHED_IN = rf"(?:published|publikovan\w+|vysl\w+) {_IN}"
_CAPITALS = r"(?: (?:(?:of|and|the|in|&) ){0,2}(?!About\b|On\b|O\b)[A-Z][\w&-]*){0,8}"
_NAME = re.compile(
    rf"[\"„“']([^\"„“”']{{1,100}})[\"“”']"
    rf"|((?:[Tt]he )?\w[\w&-]*(?: (?:lékař\w+|českých|praxi)){{0,2}}{_CAPITALS})"
)
_REST_OF_NAME = re.compile(_CAPITALS.replace("of|and|the|in|&", "of|and|the|&"))
_LONGEST_OPENING = 200


def take_journal(text: Text) -> str | None:
    known = rf"{_IN}(?P<name>{CUES.any('known_journals')})(?:u|e)?"
    for pattern in (known, rf"{_PUBLISHED_IN}(?P<name>{CUES.any('wordlike_journals')})"):
        for match in text.find(pattern)[:1]:
            rest = _REST_OF_NAME.match(text.original, match.end())
            more = rest[0] if rest and TAKEN not in text.folded[slice(*rest.span())] else ""
            if more or match["name"] != "journal":
                text.blank([(match.start(), match.end() + len(more))])
                return text.original[slice(*match.span("name"))] + more
    for match in text.find(rf"(?:{CUES.any('journal')})(?= (?!(?:{CUES.any('about')}|articles?)\b))")[:1]:
        limit = text.folded.find(TAKEN, match.end())
        if name := _NAME.match(text.original, match.end() + 1, limit if limit > 0 else len(text.original)):
            written = name[1] or name[2]
            if any(letter.isalnum() for letter in written):
                text.blank([(match.start(), name.end())])
                return written.strip()
    return None


def take_article_types(text: Text) -> list[str]:
    found = {name: text.take(pattern) for name, pattern in CUES.each("article_types").items()}
    return sorted((name for name in found if found[name]), key=lambda name: found[name][0].start())


def take_count(text: Text) -> int | None:
    """Once the research words are taken. The numbers in "type 2 studies" and "phase 3 trials" stay."""
    counted = rf"(?P<n>{NUMBER})(?: (?:{CUES.any('qualities')})){{0,3}} (?:{CUES.any('results')}|(?={TAKEN}))"
    for match in text.find(rf"(?P<cue>(?:{CUES.any('at_most')}) )?{counted}")[:20]:
        if match["cue"] or _opens_a_request(text.folded[: match.start()]):
            has_noun = match[0][-1] != " "
            text.blank([(match.start(), match.end() if has_noun else match.end("n"))])
            return number_of(match["n"])
    closing = text.take(rf"(?:max(?:imum|imalne)?\.?|top|limit:?) (?P<n>{NUMBER})(?=[ .?!)]{{0,3}}$)")
    return number_of(closing[0]["n"]) if closing else None


def _opens_a_request(before: str) -> bool:
    if before.endswith((", ", "; ", ". ", "(")):
        return True
    wording = whole(CUES.any("asking", "qualities", "padding", "links"))
    return len(before) <= _LONGEST_OPENING and not re.search(r"\w", wording.sub("", before))
