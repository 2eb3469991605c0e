"""Cuts one search line into brackets, operators and tagged terms."""

import re
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal

from picoline.core.errors import InputError, TooLargeError
from picoline.core.messages import _
from picoline.search.syntax import names
from picoline.search.syntax.ovid.names import SPELLINGS as OVID_SPELLINGS
from picoline.search.syntax.pubmed.names import SPELLINGS as PUBMED_SPELLINGS
from picoline.search.syntax.terms import Warn

MAX_BRACKETS = 60


@dataclass(slots=True)
class Token:
    kind: Literal["open", "close", "operator", "words", "frequency"]
    text: str
    quoted: bool = False
    tag: str = ""
    """As "[tiab" for PubMed, ".ti,ab" for an Ovid field, or "/dt" for an Ovid heading."""


_CODE = "|".join(sorted(OVID_SPELLINGS, key=len, reverse=True))
_SUBHEADING = "|".join(name for name in (*names.SUBHEADINGS, *names.RETIRED_SUBHEADINGS) if len(name) == 2)
_FREQUENCY = r"/ ?freq ?= ?\d{1,3}"
_END = r"(?=[\s)\[]|$|/ ?freq)"
_FIELD = (
    rf"\.\((?:{_CODE})\)\.?|\.[a-z]{{2}}(?:,[a-z]{{2}}){{0,20}}\.{_END}(?<!\.ti\.)(?<!\.ab\.)"
    rf"|\. ?(?:{_CODE})(?:(?:, ?|\.)(?!or\b)[a-z]{{2}}\b){{0,20}}(?: ?\.|,)?{_END}"
)
_SLASH = rf"/(?: ?(?:{_SUBHEADING})(?:, ?(?:{_SUBHEADING})){{0,80}})?\.?{_END}"
# A quote that would swallow an operator at either end is a stray one.
_QUOTED = r'"(?! ?\)| (?:AND|OR|NOT) )[^"\[\]]*+(?<! OR )(?<! or )(?<! AND )(?<! NOT )(?<!\()"'
_SHARED = (
    rf"(?P<quoted>{_QUOTED})|(?P<bracket>\[[^\[\]()]{{0,60}}(?=\)| OR | AND |$)(?![^\[]*\])|\[[^\[\]]*\])"
)
_BRACKETS = r"(?P<open>\()|(?P<close>\))"
_PUBMED = re.compile(rf'{_SHARED}|{_BRACKETS}|(?P<word>[^\s()\[\]"]+)|(?P<stray>\S)')
_OVID = re.compile(
    rf"{_SHARED}|(?P<frequency>(?i:{_FREQUENCY}))|(?P<tag>(?i:{_FIELD}|{_SLASH}))|{_BRACKETS}"
    rf'|(?P<word>(?:(?!(?i:{_FIELD}|{_SLASH}|{_FREQUENCY}))[^\s()\[\]"])+)|(?P<stray>\S)'
)
_OPERATOR = re.compile(r"and|or|not|adj\d{0,3}|(?:near|next)/\d{1,3}", re.I)
_GLUED = re.compile(
    r"(?<=[*$])(?=(?:or|and|OR|AND) )|(?<=\d)(?=(?:OR|AND) ?#)|(?<=\bOR)(?=#)|(?<=\bAND)(?=#)"
)
_ASIDE = re.compile(
    r"(?<=\w)(?<!\bor)(?<!\band)(?<!\bnot)( ?)\(((?:(?! or | and )[\w ,-]){1,40})\)(?=\w{0,20}(?:/| ?\[m))",
    re.I,
)
_HEADING_TAG = re.compile(r"/|\[(?:mh|majr|sh|ta)|\.(?:sh|fs|xs|jn)")
_NAME_WITH_AND = re.compile(r"exp |\*?[A-Z]|(?:sensitivity|head|wounds|signs)$")
_CHECK_TAGS = ("humans", "animals", "male", "female", "adult", "aged", "child")


def tokenize(text: str, *, ovid: bool, warn: Warn) -> list[Token]:
    text, glued = _GLUED.subn(" ", text)
    if glued:
        warn(_("a space was assumed beside an operator"))
    # Brackets inside a heading's name are hidden as wide ones.
    text = _ASIDE.sub(r"\1（\2）", text)
    tokens: list[Token] = []
    for match in (_OVID if ovid else _PUBMED).finditer(text):
        piece = match[0].replace("（", "(").replace("）", ")")
        if match.lastgroup in ("open", "close"):
            tokens.append(Token("open" if piece == "(" else "close", piece))
        elif match.lastgroup in ("bracket", "tag"):
            _attach(tokens, piece, ovid=ovid, warn=warn)
        elif match.lastgroup == "frequency":
            tokens.append(Token("frequency", piece.replace(" ", "").lower()))
        elif match.lastgroup == "stray":
            warn(_("a {piece} with no partner was ignored", piece=piece))
        else:
            _add_words(tokens, piece, quoted=match.lastgroup == "quoted")
    return _spread_tags(tokens, warn)


def _add_words(tokens: list[Token], piece: str, *, quoted: bool) -> None:
    last = tokens[-1] if tokens and tokens[-1].kind == "words" and not tokens[-1].tag else None
    if quoted and last and (last.text.lower() in ("exp", "*", "exp *") or last.text.endswith(":")):
        last.text, last.quoted = f"{last.text} {piece[1:-1]}", True
    elif quoted:
        tokens.append(Token("words", piece[1:-1].strip(), quoted=True))
    elif _OPERATOR.fullmatch(piece):
        tokens.append(Token("operator", piece))
    elif last and last.quoted and piece[0] in "/*$:":
        last.text += piece
    elif last and not last.quoted and "#" not in (piece[0], last.text[0]):
        last.text += f" {piece}"
    else:
        tokens.append(Token("words", piece))


def _attach(tokens: list[Token], piece: str, *, ovid: bool, warn: Warn) -> None:
    last = tokens[-1] if tokens else None
    taggable = last is not None and last.kind in ("words", "close") and not last.tag
    if piece[0] == "[" and (ovid or not taggable) and not (taggable and _known_tag(piece)):
        if not (last and last.tag.startswith((".mp", "/")) and ovid):
            warn(_("{piece} was read as a comment", piece=piece[:80]))
        return
    if last is None or not taggable:
        warn(_("“{piece}” follows no term, and was ignored", piece=piece))
        return
    last.tag = (
        _pubmed_tag(piece, warn)
        if piece[0] == "["
        else piece[0] + ",".join(re.findall(r"\w+", piece.lower()))
    )
    while last.kind == "words" and _HEADING_TAG.match(last.tag) and _is_one_name(tokens[-3:]):
        last.text = " ".join(token.text for token in tokens[-3:])
        tokens[-3:] = [last]
        warn(_("“{text}” was read as one name. Write AND in capitals if it is two terms", text=last.text))


def _is_one_name(three: list[Token]) -> bool:
    if len(three) < 3 or three[0].kind != "words" or three[0].tag or any(token.quoted for token in three):
        return False
    first, joiner, last = (token.text for token in three)
    if joiner != "and" or last.lower() in _CHECK_TAGS or last.startswith("exp ") or len(last) > 200:
        return False
    return bool(_NAME_WITH_AND.match(first)) or f"{first} and {last}".split("/")[-1] in names.SUBHEADING_CODES


def _split_tag(piece: str) -> tuple[str, str]:
    name, _, option = " ".join(piece.strip("[]").lower().split()).partition(":")
    if name.endswith(" noexp"):
        name, option = name[:-6], "noexp"
    return re.sub(" ?/ ?", "/", name.strip()), option.replace(" ", "")


def _known_tag(piece: str) -> bool:
    return _split_tag(piece)[0] in PUBMED_SPELLINGS


def _pubmed_tag(piece: str, warn: Warn) -> str:
    name, option = _split_tag(piece)
    if not piece.endswith("]"):
        warn(_("a ] was assumed after {piece}", piece=piece))
    if name not in PUBMED_SPELLINGS:
        alike = [known for known in PUBMED_SPELLINGS if sorted(known) == sorted(name)]
        if not (alike := alike or get_close_matches(name[:40], PUBMED_SPELLINGS, 1, 0.8)):
            warn(
                _(
                    "the tag {piece} is not known, so all fields are searched "
                    "(broader, but NARROWER after NOT)",
                    piece=piece[:40],
                )
            )
            return "[all"
        name = alike[0]
        warn(_("the tag {piece} is not known, and was read as [{name}]", piece=piece[:40], name=name))
    if option and not re.fullmatch(r"noexp|~\d{1,4}", option):
        if option not in ("exp", "noexpl", "noexplode", "no-exp"):
            raise InputError(_("the tag {piece} has an unknown option. Use :noexp or :~2.", piece=piece[:40]))
        option = "noexp" if option.startswith("no") else ""
    if option.startswith("~") and PUBMED_SPELLINGS[name] in ("mh", "majr", "sh", "pt"):
        raise InputError(_("the tag {piece} cannot take a distance.", piece=piece[:40]))
    return f"[{PUBMED_SPELLINGS[name]}:{option}".rstrip(":")


def _spread_tags(tokens: list[Token], warn: Warn) -> list[Token]:
    """Gives a bracket's tag to the terms inside it that have none."""
    tags = [""]
    for token in reversed(tokens):
        if token.kind == "close":
            tags.append(token.tag or tags[-1])
            if token.tag.startswith("["):
                warn(_("a tag after a bracket, which PubMed ignores, was applied to each term inside"))
            if len(tags) - 1 > MAX_BRACKETS:
                raise TooLargeError(_("brackets may be nested at most {most} deep.", most=MAX_BRACKETS))
        elif token.kind == "open" and len(tags) > 1:
            tags.pop()
        elif token.kind == "words" and not token.text.startswith("#"):
            token.tag = token.tag or tags[-1]
    return tokens
