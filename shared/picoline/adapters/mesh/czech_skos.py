"""Streams the Czech labels out of MeSH-CZ's SKOS Turtle, as Apache Jena writes it."""

import re
from collections.abc import Iterable, Iterator

_TOKEN = re.compile(
    r'"(?P<text>(?:[^"\\]|\\.)*+)"(?:@(?P<language>[\w-]+)|\^\^\S*[^\s;,.])?'
    r'|<[^>\s]*+>|#.*|[;,.]|[^\s;,"<]*[^\s;,."<]|(?P<broken>\S)'
)
_MESH_ID = re.compile(r"[:/]([CD]\d{6,9})>?$")
_LABEL = re.compile(r"[:#](pref|alt|hidden)Label>?$")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|(.))")


def read_labels(lines: Iterable[str]) -> dict[str, list[str]]:
    """Czech names by MeSH identifier, the preferred one first."""
    labels: dict[str, list[str]] = {}
    for subject, predicate, token in _triples(lines):
        if (
            token["language"] == "cs"
            and (kind := _LABEL.search(predicate))
            and (of := _MESH_ID.search(subject))
        ):
            name = _ESCAPE.sub(lambda m: chr(int(m[1], 16)) if m[1] else m[2], token["text"])
            known = labels.setdefault(of[1], [])
            known.insert(0 if kind[1] == "pref" else len(known), name)
    return labels


def _triples(lines: Iterable[str]) -> Iterator[tuple[str, str, re.Match[str]]]:
    subject = predicate = ""
    for number, line in enumerate(lines, 1):
        if not subject and line.lstrip().lower().startswith(("@prefix", "prefix", "@base", "base ")):
            continue
        for token in _TOKEN.finditer(line):
            word = token[0]
            if token["broken"]:
                raise ValueError(f"line {number} is not Turtle")
            if word == ".":
                subject = predicate = ""
            elif word == ";":
                predicate = ""
            elif word.startswith(("#", ",")):
                continue
            elif not subject:
                subject = word
            elif not predicate:
                predicate = word
            else:
                yield subject, predicate, token
    if subject:
        raise ValueError("it is not Turtle, or is cut short")
