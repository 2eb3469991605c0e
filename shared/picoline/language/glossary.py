"""A language's model-labelled glossary.

Each file of `glossaries/LANGUAGE/` is one kind of term, with tab-separated columns:
English, MeSH id (empty in word.tsv), and the language's own wordings divided by "|".
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files

KINDS = ("word", "group", "outcome", "condition", "procedure", "drug")
"""Where two entries share a wording, the earlier kind wins."""


@dataclass(frozen=True, slots=True)
class Entry:
    english: str
    mesh_id: str
    kind: str
    wordings: tuple[str, ...]


def entries(language: str, kinds: Sequence[str] = KINDS) -> Iterator[Entry]:
    for kind in kinds:
        text = files(__package__).joinpath("glossaries", language, f"{kind}.tsv").read_text("utf-8")
        for line in text.splitlines():
            if line and not line.startswith("#"):
                english, mesh_id, wordings = line.split("\t")
                yield Entry(english, mesh_id, kind, tuple(wordings.split("|")))
