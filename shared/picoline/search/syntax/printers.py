"""Spells a tree that has already been fitted to its database."""

import re
from abc import ABC, abstractmethod
from typing import ClassVar

from picoline.search.syntax import names
from picoline.search.syntax.tree import (
    And,
    DateField,
    DateRange,
    Field,
    Heading,
    Limit,
    Near,
    Node,
    Not,
    Or,
    PublicationType,
    Ref,
    Subheading,
    Term,
    children,
    walk,
)

EVERYTHING = Limit("every record")
NOTHING = Limit("no record")
_OPERATOR = re.compile(r"and|or|not|adj\d*|near|next|exp|use|limit|freq|to|from", re.I)


def _is_plain(word: str) -> bool:
    return bool(re.fullmatch(r"[^\W_][\w*?#-]*", word)) and not _OPERATOR.fullmatch(word)


def _clean(name: str) -> str:
    return " ".join(re.sub(r"[^\w,'()&+.:/-]", " ", name).split())


class Printer(ABC):
    title: ClassVar[str]
    tags: ClassVar[names.Tags]
    everything: ClassVar[str]

    def line(self, node: Node) -> str:
        text = self.show(node)
        return text[1:-1] if isinstance(node, And | Or | Not) else text

    def show(self, node: Node) -> str:
        match node:
            case And() | Or() | Not():
                return f"({f' {self.operator(node)} '.join(self.show(part) for part in children(node))})"
            case Ref():
                return self.reference(node.line)
            case Limit():
                return self.everything if node == EVERYTHING else self.show(Not(EVERYTHING, EVERYTHING))
            case Term():
                return self.in_fields(self.phrase(node), node.fields)
            case Near():
                return self.near(node)
            case DateRange():
                return self.dates(node)
        return self.indexed(node)

    def operator(self, node: Node) -> str:
        return type(node).__name__.upper()

    def reference(self, number: int) -> str:
        return f"#{number}"

    def near(self, node: Near) -> str:
        fields = next(part.fields for part in walk(node) if isinstance(part, Term))
        return self.in_fields(self._untagged(node), fields)

    def _untagged(self, node: Node) -> str:
        if isinstance(node, Term):
            return self.phrase(node)
        operator = self.proximity(node) if isinstance(node, Near) else self.operator(node)
        return f"({f' {operator} '.join(self._untagged(part) for part in children(node))})"

    def proximity(self, node: Near) -> str:
        return f"{'NEXT' if node.ordered else 'NEAR'}/{node.gap + 1}"

    def codes(self, fields: frozenset[Field]) -> str:
        if fields in self.tags:
            return self.tags[fields]
        codes = (self.tags[frozenset({field})].split(",") for field in Field if field in fields)
        return ",".join(dict.fromkeys(code for group in codes for code in group))

    def in_fields(self, text: str, fields: frozenset[Field]) -> str:
        return f"{text}:{codes}" if (codes := self.codes(fields)) else text

    def dates(self, node: DateRange) -> str:
        return f"[{node.start.year}-{node.end.year}]/py"

    @abstractmethod
    def phrase(self, node: Term) -> str: ...

    @abstractmethod
    def indexed(self, node: Heading | Subheading | PublicationType) -> str: ...


class PubMed(Printer):
    title = "PubMed"
    tags = names.PUBMED_TAGS
    everything = "all[sb]"

    def show(self, node: Node) -> str:
        if isinstance(node, Term) and node.mapped:
            words = [word.lower() if _OPERATOR.fullmatch(word) else word for word in node.words]
            return f"({' '.join(words)})" if len(words) > 1 or words[0].isdigit() else words[0]
        return super().show(node)

    def phrase(self, node: Term) -> str:
        # Quotes turn off the matching of initials, and the mapping that an untagged word would get.
        if node.fields == {Field.AUTHOR} and all(map(_is_plain, node.words)):
            return node.text
        return node.text if _is_plain(node.text) and node.fields != {Field.ALL} else f'"{node.text}"'

    def in_fields(self, text: str, fields: frozenset[Field]) -> str:
        return f"{text}[{self.codes(fields)}]"

    def near(self, node: Near) -> str:
        terms = [part for part in node.operands if isinstance(part, Term)]
        return f'"{" ".join(part.text for part in terms)}"[{self.codes(terms[0].fields)}:~{node.gap}]'

    def dates(self, node: DateRange) -> str:
        return f"{node.start:%Y/%m/%d}:{node.end:%Y/%m/%d}[{node.field}]"

    def indexed(self, node: Heading | Subheading | PublicationType) -> str:
        name = _clean(node.name)
        if isinstance(node, PublicationType):
            return f'"{name}"[pt]'
        noexp = "" if node.explode else ":noexp"
        if isinstance(node, Subheading):
            return f'"{name}"[sh{noexp}]'
        forms = [f"{name}/{_clean(subheading)}" for subheading in node.subheadings] or [name]
        text = " OR ".join(f'"{form}"[{"majr" if node.major else "mh"}{noexp}]' for form in forms)
        return f"({text})" if len(forms) > 1 else text


class Ovid(Printer):
    title = "Ovid"
    tags = names.OVID_TAGS
    everything = "docz.dz."

    def line(self, node: Node) -> str:
        match node:
            case And((Ref(number), DateRange(start, end, DateField.PUBLISHED))):
                return f'limit {number} to yr="{start.year}-{end.year}"'
            case And((Ref(number), DateRange(start, end, field))):
                return f"limit {number} to {names.OVID_DATES[field]}={start:%Y%m%d}-{end:%Y%m%d}"
        return super().line(node)

    def operator(self, node: Node) -> str:
        return super().operator(node).lower()

    def reference(self, number: int) -> str:
        return str(number)

    def proximity(self, node: Near) -> str:
        return "adj" if node.ordered else f"adj{node.gap + 1}"

    def phrase(self, node: Term) -> str:
        plain = all(map(_is_plain, node.words)) and not node.text[0].isdigit()
        return node.text if plain else f'"{node.text}"'

    def in_fields(self, text: str, fields: frozenset[Field]) -> str:
        return f"{text}.{self.codes(fields)}."

    def dates(self, node: DateRange) -> str:
        form = "%Y" if node.field is DateField.PUBLISHED else "%Y%m%d"
        return f"{node.start:{form}}:{node.end:{form}}.({names.OVID_DATES[node.field]})."

    def indexed(self, node: Heading | Subheading | PublicationType) -> str:
        name = _clean(node.name)
        if not all(_is_plain(word.rstrip(",")) for word in name.split()) or name[:1].isdigit():
            name = f'"{name}"'
        if isinstance(node, PublicationType):
            return f"{name}.pt."
        if isinstance(node, Subheading):
            tag = "xs" if node.explode and node.name in names.PARENT_SUBHEADINGS else "fs"
            return f"{names.SUBHEADING_CODES.get(node.name, name)}.{tag}."
        codes = ", ".join(names.SUBHEADING_CODES[subheading] for subheading in node.subheadings)
        return f"{'exp ' * node.explode}{'*' * node.major}{name}/{codes}"


class Embase(Printer):
    title = "Embase"
    tags = names.EMBASE_TAGS
    everything = "[1000-3000]/py"

    def phrase(self, node: Term) -> str:
        text = node.text.replace("'", " ").replace("?", "$").replace("#", "?")
        return text if _is_plain(node.text) and "-" not in text else f"'{text}'"

    def indexed(self, node: Heading | Subheading | PublicationType) -> str:
        name = "'" + _clean(node.name).lower().replace("'", " ") + "'"
        if isinstance(node, Subheading):
            return f"{name}:lnk"
        if isinstance(node, PublicationType):
            # Embase files study designs under Emtree; its own types are only kinds of document.
            is_document = node.name.lower() in ("review", "letter", "editorial")
            return f"{name}:it" if is_document else f"({name}/exp OR {name}:it)"
        return name + ("/exp" * node.explode + "/mj" * node.major or "/de")


class Central(Printer):
    title = "CENTRAL"
    tags = names.CENTRAL_TAGS
    everything = "*"

    def phrase(self, node: Term) -> str:
        words = node.text.replace("#", "?").replace("-", " ").split()
        if not node.truncated:
            return node.text if len(words) == 1 and _is_plain(node.text) else f'"{node.text}"'
        # A wildcard does not work inside quotes.
        text = " NEXT ".join(f'"{word}"' if _OPERATOR.fullmatch(word) else word for word in words)
        return f"({text})" if len(words) > 1 else text

    def proximity(self, node: Near) -> str:
        return "NEXT" if node.ordered else super().proximity(node)

    def indexed(self, node: Heading | Subheading | PublicationType) -> str:
        if isinstance(node, PublicationType):
            return f'"{_clean(node.name)}":pt'
        if isinstance(node, Subheading):
            return f"[mh /{names.SUBHEADING_CODES[node.name].upper()}]"
        codes = ",".join(names.SUBHEADING_CODES[subheading].upper() for subheading in node.subheadings)
        name = f'{"^" * (not node.explode)}"{_clean(node.name)}"'
        return f"[mh {name}{'[mj]' * node.major}{'/' * bool(codes)}{codes}]"
