"""Hands over the records of a PubMed XML stream one at a time, and forgets each."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from typing import BinaryIO
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser
from xml.parsers import expat

from picoline.core.errors import InputError, TooLargeError
from picoline.core.messages import _
from picoline.core.ports.articles import Article
from picoline.pubmed_xml.records import RECORDS, article_from

MOST_RECORD_BYTES = 16 * 2**20
_CHUNK_BYTES = 2**12
"""Small, so that most elements are gone before the garbage collector looks at them."""
_SET_NAMES = ("PubmedArticleSet", "PubmedBookArticleSet")
_DELETIONS = ("DeleteCitation", "DeleteDocument")


def read_articles(stream: BinaryIO) -> Iterator[Article]:
    """Raises InputError where the stream stops being PubMed XML, which may be after some records."""
    try:
        for element in _elements(stream):
            if element.tag in RECORDS:
                yield article_from(element)
            elif element.tag not in _DELETIONS:
                raise InputError(
                    _("This PubMed XML holds <{tag}> in place of a record.", tag=element.tag[:40])
                )
    except RecursionError:
        raise InputError(_("This is not PubMed XML: its markup is nested too deeply.")) from None


def _elements(stream: BinaryIO) -> Iterator[Element]:
    # Building inside an element of our own shows the growing tree with no Python call for each tag.
    builder = TreeBuilder()
    document = builder.start("document", {})
    parser = XMLParser(target=builder)
    prolog = Prolog()
    unfinished = 0
    chunk = stream.read(_CHUNK_BYTES).removeprefix(BOM_UTF8).lstrip()
    if not chunk:
        raise InputError(_("This is not PubMed XML: it is empty."))
    while chunk:
        prolog.feed(chunk)
        if prolog.root not in (None, *_SET_NAMES, *RECORDS):
            raise InputError(_("This is not PubMed XML: it starts with <{tag}>.", tag=str(prolog.root)[:40]))
        try:
            parser.feed(chunk)
        except ParseError as error:
            raise InputError(_("This PubMed XML is damaged: {cause}.", cause=error)) from None
        unfinished += len(chunk)
        if prolog.root in _SET_NAMES and len(document) and len(document[0]) > 1:
            yield from document[0][:-1]
            del document[0][:-1]
            unfinished = 0
        if unfinished > MOST_RECORD_BYTES:
            raise TooLargeError(
                _("A record in this XML is larger than {most} MB.", most=MOST_RECORD_BYTES >> 20)
            )
        # Expat rescans an unfinished tag at each feed, so the chunks grow with it.
        chunk = stream.read(max(_CHUNK_BYTES, unfinished // 2))
    try:
        parser.close()
    except ParseError:
        raise InputError(_("This PubMed XML is cut off before its end.")) from None
    yield from document[0] if prolog.root in _SET_NAMES else document


class _RootReachedError(Exception):
    pass


class Prolog:
    """Reads up to the first element. Refuses a DTD written in the file, where entities are declared."""

    def __init__(self) -> None:
        self.root: str | None = None
        self._parser = expat.ParserCreate()
        self._parser.StartDoctypeDeclHandler = self._doctype
        self._parser.StartElementHandler = self._element

    def feed(self, chunk: bytes) -> None:
        if self.root is not None:
            return
        try:
            self._parser.Parse(chunk)
        except _RootReachedError as reached:
            self.root = str(reached)
        except (expat.ExpatError, LookupError, ValueError) as error:
            raise InputError(_("This is not PubMed XML: {cause}.", cause=error)) from None

    def _doctype(self, _name: str, _system: str | None, _public: str | None, has_subset: bool) -> None:
        if has_subset:
            raise InputError(_("This is not PubMed XML: it declares entities or markup of its own."))

    def _element(self, name: str, _attributes: dict[str, str]) -> None:
        raise _RootReachedError(name)
