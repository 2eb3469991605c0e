"""What the Define chat gives back."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from picoline.core.projects import Project
from picoline.define.conversations import Conversation
from picoline.define.guidance.headings import MeshSuggestion
from picoline.language.rendering import Language

Direction = Literal["ltr", "rtl"]


def direction_of(language: Language | None) -> Direction:
    """From the language, never from a first letter: a Hebrew reply may begin with "PICO"."""
    return "rtl" if language == "he" else "ltr"


class RecommendedFramework(BaseModel):
    framework: str
    reason: str
    cue: str | None


class CitationSuggestion(BaseModel):
    pmid: str
    title: str
    short_citation: str
    full_citation: str
    url: str


class CitationSuggestions(BaseModel):
    citation_suggestions: list[CitationSuggestion]
    source: str
    query: str


class ChatResponse(BaseModel):
    message: str
    framework_type: str
    framework_data: dict[str, str]
    extracted_fields: dict[str, str]
    translated: bool
    original_fields: dict[str, str]
    mesh_suggestions: dict[str, list[MeshSuggestion]]
    warnings: list[str]
    engine: str
    language: Language
    direction: Direction
    recommended_framework: RecommendedFramework
    suggested_prompts: list[str]
    citation_suggestions: list[CitationSuggestion]


class MessageView(BaseModel):
    id: str
    project_id: str
    role: Literal["user", "assistant"]
    content: str
    created_at: datetime
    status: Literal["waiting", "failed", "done"]


class Transcript(BaseModel):
    project_id: str
    project_name: str
    framework_type: str
    framework_data: dict[str, str]
    original_fields: dict[str, str]
    language: Language | None
    direction: Direction
    messages: list[MessageView]

    @classmethod
    def of(cls, project: Project, conversation: Conversation) -> "Transcript":
        return cls(
            project_id=project.id,
            project_name=project.name,
            framework_type=project.framework_type,
            framework_data=project.framework_data,
            original_fields=project.original_fields,
            language=conversation.language,
            direction=direction_of(conversation.language),
            messages=[MessageView(project_id=project.id, **dict(each)) for each in conversation.messages],
        )
