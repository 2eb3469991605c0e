"""Writes the answer to a question. Code, never the model, writes the citation marks."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from picoline.core.errors import ModelError
from picoline.core.messages import say
from picoline.core.ports.articles import Article
from picoline.core.ports.model import Model, Turn
from picoline.core.prompting import LANGUAGE_NAMES, as_document, ask, render
from picoline.language.rendering import Language
from picoline.literature.research.answering.claims import Claim, supported
from picoline.literature.research.answering.conclusions import conclusion
from picoline.literature.research.records import Support

MOST_CLAIMS = 6
MOST_SHOWN = 20_000
"""Characters of one abstract that go to the model."""

_OWN_REFERENCE = re.compile(r"\[(\d[\d,– -]{0,20})\]")


@dataclass(frozen=True)
class Answer:
    text: str
    support: list[Support]
    warnings: list[str]
    engine: str = "rules"


class _Reply(BaseModel):
    claims: list[Claim]


def write_answer(
    question: str, language: Language, numbered: Sequence[tuple[int, Article]], model: Model | None
) -> Answer:
    """Never fails for the model's sake: the abstracts' own conclusions stand in, with a warning."""
    papers = {n: each for n, each in numbered if each.pmid and each.abstract.strip() and not each.retracted}
    retracted = ", ".join(each.pmid for _, each in numbered if each.retracted and each.pmid)
    warnings = (
        [say(language, "Retracted, so not used in the answer: PMID {pmids}.", pmids=retracted)]
        if retracted
        else []
    )
    if model is None or not papers:
        return _from_conclusions(papers, language, warnings)
    try:
        engine, claims = model.name, _ask(model, question, language, papers)
    except ModelError as error:
        return _from_conclusions(
            papers,
            language,
            [
                *warnings,
                say(
                    language,
                    "The model gave no answer, so the abstracts' own conclusions are shown. ({reason})",
                    reason=error,
                ),
            ],
        )
    checked = [supported(c, papers[c.citation], language) if c.citation in papers else None for c in claims]
    if dropped := checked.count(None):
        warnings.append(
            say(
                language,
                "Claims of the model left out because they failed the check against the abstracts: {count}.",
                count=dropped,
            )
        )
    support = list({(each.citation_num, each.claim): each for each in checked if each}.values())
    if not support:
        return _from_conclusions(
            papers,
            language,
            [
                *warnings,
                say(
                    language,
                    "The model gave no claim that an abstract supports, so their own conclusions are shown.",
                ),
            ],
        )
    return Answer("\n".join(f"{s.claim} [{s.citation_num}]" for s in support), support, warnings, engine)


def _ask(model: Model, question: str, language: Language, papers: Mapping[int, Article]) -> list[Claim]:
    shown = [
        {"citation": number, "title": each.title, "abstract": each.abstract[:MOST_SHOWN]}
        for number, each in papers.items()
    ]
    prompt = render("cited_answer.j2", language=LANGUAGE_NAMES[language], most=MOST_CLAIMS)
    document = as_document({"question": question, "papers": shown})
    return ask(model, _Reply, prompt, Turn("user", document)).value.claims


def _from_conclusions(papers: Mapping[int, Article], language: Language, warnings: list[str]) -> Answer:
    support = []
    for number, article in papers.items():
        if article.pmid and (span := conclusion(article.abstract)):
            start, end = span
            quote = article.abstract[start:end]
            # An abstract's own "[3]" would pass for a citation of ours.
            claim = _OWN_REFERENCE.sub(r"(\1)", quote)
            support.append(
                Support(
                    citation_num=number, pmid=article.pmid, claim=claim, quote=quote, start=start, end=end
                )
            )
    if not support:
        return Answer(
            say(language, "None of these papers has an abstract that an answer could rest on."), [], warnings
        )
    lines = [f"“{each.claim}” [{each.citation_num}]" for each in support]
    return Answer(
        "\n".join([say(language, "What the abstracts conclude, in their own words:"), *lines]),
        support,
        warnings,
    )
