"""From a document's pages to annotated criteria, with or without a model."""

import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import picoline_prompts
from picoline.criteria.description import Description
from picoline.criteria.engine import Annotator
from picoline.criteria.model_step import ModelAnnotator, locate_sections, summarize
from picoline.criteria.records import Criterion, TokenUsage
from picoline.criteria.rules import RulesAnnotator
from picoline.criteria.structure import cut_criteria, cut_sections
from picoline.criteria.structure.shapes import Cut
from picoline.errors import NoCriteriaError
from picoline.ports.model import Model
from picoline.ports.pages import PagedDocument


@dataclass(frozen=True)
class Extraction:
    criteria: list[Criterion]
    summary: str
    warnings: list[str]
    usage: TokenUsage


def annotator_for(model: Model | None) -> Annotator:
    return ModelAnnotator(model) if model else RulesAnnotator()


def extract(document: PagedDocument, description: Description, model: Model | None) -> Extraction:
    cut, locating = _cut(document, model)
    annotated = annotator_for(model).annotate(cut.items)
    summary, warnings, usages = (
        description.summary,
        cut.warnings + annotated.warnings,
        [locating, annotated.usage],
    )
    if model and description.passages:
        written = summarize(model, description.title or "", description.passages)
        summary = written.text or summary
        warnings += written.warnings
        usages.append(written.usage)
    usage = TokenUsage(
        input_tokens=sum(used.input_tokens for used in usages),
        output_tokens=sum(used.output_tokens for used in usages),
    )
    return Extraction(annotated.criteria, summary, warnings, usage)


def _cut(document: PagedDocument, model: Model | None) -> tuple[Cut, TokenUsage]:
    try:
        return cut_criteria(document), TokenUsage()
    except NoCriteriaError:
        if model is None:
            raise
        located = locate_sections(model, document)
        if not located.sections:
            raise
    cut = cut_sections(located.sections)
    if not cut.items:
        raise NoCriteriaError("No eligibility criteria were found in this document.")
    notice = (
        f"The rules found no eligibility section; {model.name} pointed at these lines. Check their limits."
    )
    return Cut(cut.items, [notice, *located.warnings, *cut.warnings]), located.usage


@cache
def code_fingerprint() -> str:
    """Changes with any rule, cue word or prompt, so that an upgrade never shows a result it would correct."""
    digest = hashlib.sha256()
    for module in (__file__, picoline_prompts.__file__):
        for path in sorted(Path(module).parent.rglob("*")):
            if path.suffix in (".py", ".toml", ".j2"):
                digest.update(path.read_bytes())
    return digest.hexdigest()
