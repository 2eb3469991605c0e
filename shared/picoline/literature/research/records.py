"""What the research agent is asked, what it answers, and its conversation as a file."""

import json
from collections.abc import Sequence
from datetime import date, datetime
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, StringConstraints, model_validator

from picoline.core.files.markdown import ExportFormat, escaped
from picoline.core.messages import _, say
from picoline.core.ports.articles import Article, Pmid
from picoline.language.rendering import Language

MAX_RESULTS = 10
MAX_MESSAGE_LENGTH = 4000
OR_JOURNAL = " or "
"""Parts the names in a `journal` that holds several."""

PubMedArticle = Article
Action = Literal["search", "more", "paper", "lookup", "none", "unclear"]


class ResearchFilters(BaseModel):
    date_range: tuple[str, str] | None = Field(default=None, description="Two ISO dates, both included.")
    article_type: list[str] = []
    journal: str | None = None
    max_results: int = Field(default=5, ge=1, le=MAX_RESULTS)
    latest: bool = Field(default=False, description="Recent papers were asked for.")

    @model_validator(mode="after")
    def _dates_are_in_order(self) -> Self:
        if self.date_range and date.fromisoformat(self.date_range[0]) > date.fromisoformat(
            self.date_range[1]
        ):
            raise ValueError(_("date_range must start before it ends"))
        return self


class ResearchQuery(BaseModel):
    query_text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
    query_type: Literal["search", "pmid_lookup"] = "search"
    filters: ResearchFilters = ResearchFilters()


class TranslatedArticle(Article):
    """`abstract` is always the English."""

    abstract_cz: str | None = None
    translated_abstract: str | None = None
    translation_language: str | None = None
    translated_by: str | None = Field(default=None, description="The model that made the translation.")
    translation_timestamp: datetime | None = None
    translation_warnings: list[str] = Field(default_factory=list)


class CitationReference(BaseModel):
    citation_num: int = Field(ge=1)
    pmid: Pmid
    short_citation: str
    full_citation: str
    url: str
    retracted: bool = False
    design: str | None = Field(default=None, description='Such as "randomised trial". Always in English.')
    year: int | None = None

    def with_design(self, language: str) -> str:
        return f"{self.full_citation} ({say(language, self.design)})" if self.design else self.full_citation


class Document(BaseModel):
    """An article in the shape that LangChain gives a document."""

    page_content: str
    metadata: dict[str, Any]


class Support(BaseModel):
    """The words of an abstract that a claim rests on."""

    citation_num: int
    pmid: Pmid
    claim: str
    quote: str
    start: int
    end: int
    """Where the quote stands in the English abstract."""
    population: str | None = Field(
        default=None,
        description="Who was studied, in the paper's words. Empty if the model gave none such.",
    )
    by_model: bool = Field(default=False, description="A model wrote `claim`. Read it against `quote`.")


class ResearchResponse(BaseModel):
    message: str
    summary: str = Field(default="", description="The message without its sources, warnings and query.")
    answer: str | None = Field(default=None, description="A model's direct answer, which `support` backs.")
    action: Action = Field(default="search", description="What the message was taken to ask for.")
    question: str | None = Field(default=None, description="What was searched, standing alone, in English.")
    research_query: ResearchQuery | None = None
    query: str | None = None
    count: int = 0
    articles: list[TranslatedArticle] = []
    documents: list[Document] = []
    citations: list[CitationReference] = []
    support: list[Support] = []
    warnings: list[str] = []
    language: Language = "en"
    engine: str = "rules"


class ResearchPlan(BaseModel):
    """What would be asked of PubMed."""

    research_query: ResearchQuery | None = None
    query: str | None = None
    question: str | None = None
    filters: ResearchFilters | None = None
    warnings: list[str] = []


class TurnView(BaseModel):
    """A message and its reply. `reply` is null while it is being written, or if that failed."""

    number: int
    created_at: datetime
    message: str
    reply: str | None
    language: str
    query: str | None
    count: int
    citations: list[CitationReference]
    support: list[Support]
    articles: list[Article]


def export(project_name: str, turns: Sequence[TurnView], kind: ExportFormat) -> str:
    cited = {each.citation_num: each for turn in turns for each in turn.citations}
    citations = [cited[number] for number in sorted(cited)]
    if kind == "json":
        whole = {
            "project_name": project_name,
            "turns": [turn.model_dump(mode="json") for turn in turns],
            "citations": [each.model_dump(mode="json") for each in citations],
        }
        return json.dumps(whole, ensure_ascii=False, indent=2) + "\n"
    lines = [f"# {escaped(project_name)}"]
    for turn in turns:
        mark = "\u200f" if turn.language == "he" else ""
        lines += ["", f"## {mark}{escaped(turn.message)}", "", f"{turn.created_at:%Y-%m-%d %H:%M} UTC", ""]
        lines += [
            f"{mark}{escaped(line)}  " if line else "" for line in (turn.reply or "No reply.").splitlines()
        ]
        # Replies that were stored before each claim had its quote beside it.
        unquoted = [each for each in turn.support if each.by_model and each.population is None]
        lines += [f"\n> [{each.citation_num}] “{escaped(each.quote)}”" for each in unquoted]
    lines += ["", "## References", ""]
    lines += [f"{each.citation_num}. {escaped(each.with_design('en'))}" for each in citations]
    return "\n".join(lines) + "\n"
