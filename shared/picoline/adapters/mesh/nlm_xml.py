"""Streams NLM's descYYYY and suppYYYY files."""

from collections.abc import Iterator
from typing import IO
from xml.etree.ElementTree import Element, iterparse

from picoline.adapters.mesh.layout import Record

_KINDS = {"DescriptorRecord": "Descriptor", "SupplementalRecord": "SupplementalRecord"}
_ID = "DescriptorReferredTo/DescriptorUI"


def read_records(file: IO[bytes]) -> Iterator[Record]:
    events = iterparse(file, events=("start", "end"))
    _, root = next(events)
    if root.tag.removesuffix("Set") not in _KINDS:
        raise ValueError("it holds neither descriptors nor supplementary concepts")
    for event, element in events:
        if event == "end" and element.tag in _KINDS:
            yield _record(element, _KINDS[element.tag])
            root.clear()


def _record(element: Element, kind: str) -> Record:
    def texts(path: str) -> list[str]:
        found = ((each.text or "").strip() for each in element.iterfind(path))
        return list(dict.fromkeys(filter(None, found)))

    ids, headings = texts(f"{kind}UI"), texts(f"{kind}Name/String")
    if not ids or not headings:
        raise ValueError("a record has no identifier or no name")
    terms = "ConceptList/Concept[@PreferredConceptYN='{}']/TermList/Term/String"
    return Record(
        ids[0],
        headings[0],
        trees=texts("TreeNumberList/TreeNumber"),
        parents=[each.lstrip("*") for each in texts(f"HeadingMappedToList/HeadingMappedTo/{_ID}")],
        actions=texts(f"PharmacologicalActionList/PharmacologicalAction/{_ID}"),
        entry_terms=[term for term in texts(terms.format("Y")) if term != headings[0]],
        # A record's other concepts are brands, or narrower or broader than its heading.
        synonyms=texts(terms.format("N")),
    )
