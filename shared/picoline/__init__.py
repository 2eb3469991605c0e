"""Picoline's public Python surface. Every other module and name is private and may change."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from picoline.core.errors import InputError, NoCriteriaError, PicolineError, ServiceError
    from picoline.core.ports.articles import Article
    from picoline.criteria.records import (
        Batch,
        Box,
        CriteriaExtracted,
        Criterion,
        NumericThreshold,
        ProtocolUploaded,
        RegistryLimits,
        TemporalConstraint,
        TokenUsage,
    )
    from picoline.define.records import ChatResponse
    from picoline.literature.citations import article_to_document, format_citation
    from picoline.literature.research.classifying.request import classify_research_query
    from picoline.literature.research.records import (
        CitationReference,
        Document,
        PubMedArticle,
        ResearchFilters,
        ResearchQuery,
        ResearchResponse,
        Support,
        TranslatedArticle,
    )
    from picoline.wiring.local_sources import extract_criteria

__all__ = [
    "Article",
    "Batch",
    "Box",
    "ChatResponse",
    "CitationReference",
    "CriteriaExtracted",
    "Criterion",
    "Document",
    "InputError",
    "NoCriteriaError",
    "NumericThreshold",
    "PicolineError",
    "ProtocolUploaded",
    "PubMedArticle",
    "RegistryLimits",
    "ResearchFilters",
    "ResearchQuery",
    "ResearchResponse",
    "ServiceError",
    "Support",
    "TemporalConstraint",
    "TokenUsage",
    "TranslatedArticle",
    "article_to_document",
    "classify_research_query",
    "extract_criteria",
    "format_citation",
]

# Searched in order, lightest first, so that importing the package loads nothing.
_HOMES = (
    "core.errors",
    "criteria.records",
    "literature.research.records",
    "literature.citations",
    "literature.research.classifying.request",
    "define.records",
    "wiring.local_sources",
)


def __getattr__(name: str) -> object:
    if name in __all__:
        for home in _HOMES:
            module = import_module(f"picoline.{home}")
            if hasattr(module, name):
                return getattr(module, name)
    raise AttributeError(f"module 'picoline' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
