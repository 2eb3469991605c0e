"""All that a turn offers beside its reply, whichever engine wrote that."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from picoline.core.errors import PicolineError
from picoline.core.messages import say, to_say
from picoline.core.ports.vocabulary import Vocabulary
from picoline.core.projects import Project
from picoline.define.conversations import MAX_REPLY_LENGTH, Conversation
from picoline.define.engine import Answer, Situation
from picoline.define.guidance.fields import suggested_prompts
from picoline.define.guidance.terms import MeshSuggestion, mesh_suggestions, vague_terms
from picoline.define.records import ChatResponse, CitationSuggestion, RecommendedFramework
from picoline.language.concepts import Concepts
from picoline.language.rendering import Language, direction_of
from picoline.language.translation import Translators
from picoline.questions import recommend

_NO_CITATIONS = to_say("The library could not be searched for papers to cite. ({reason})")


@dataclass(frozen=True)
class Advice:
    """What holds between turns. It follows from the saved fields and messages alone."""

    headings: dict[str, list[MeshSuggestion]]
    warnings: dict[str, list[str]]
    prompts: list[str]
    recommended: RecommendedFramework | None


@dataclass(frozen=True)
class Adviser:
    vocabulary: Vocabulary
    translators: Translators
    papers_to_cite: Callable[[Project], list[CitationSuggestion]]

    def response(
        self, project: Project, situation: Situation, answer: Answer, warnings: list[str], engine: str
    ) -> ChatResponse:
        fields, language = project.framework_data, situation.language
        said = [*(turn.text for turn in situation.history if turn.role == "user"), situation.message]
        vague = vague_terms(fields, project.framework, language, self.vocabulary)
        try:
            citations = self.papers_to_cite(project)
        except PicolineError as error:
            # The turn is already saved, so its reply must still arrive.
            citations, warnings = [], [*warnings, say(language, _NO_CITATIONS, reason=error)]
        prompts = suggested_prompts(project.framework, fields, language, answer.asked, answer.skipped)
        return ChatResponse(
            message=answer.message[:MAX_REPLY_LENGTH],
            framework_type=project.framework_type,
            framework_data=fields,
            extracted_fields=fields,
            translated=bool(project.original_fields),
            original_fields=project.original_fields,
            mesh_suggestions=mesh_suggestions(fields, Concepts(self.vocabulary)),
            warnings=list(dict.fromkeys([*warnings, *vague])),
            engine=engine,
            language=language,
            direction=direction_of(language),
            recommended_framework=self.recommend(_question(said), language),
            suggested_prompts=prompts,
            citation_suggestions=citations,
        )

    def standing(self, project: Project, conversation: Conversation, language: Language) -> Advice:
        """Warnings are in `language`. Prompts are to be sent, so they are in the conversation's."""
        fields, framework = project.framework_data, project.framework
        said = [message.content for message in conversation.messages if message.role == "user"]
        asked = next((f.key for f in framework.fields if f.role == conversation.asked_role), None)
        return Advice(
            headings=mesh_suggestions(fields, Concepts(self.vocabulary)),
            warnings=self.vague(project, language),
            prompts=suggested_prompts(framework, fields, conversation.language or language, asked),
            recommended=self.recommend(_question(said), conversation.language) if said else None,
        )

    def vague(self, project: Project, language: Language) -> dict[str, list[str]]:
        return {
            key: vague_terms({key: text}, project.framework, language, self.vocabulary)
            for key, text in project.framework_data.items()
        }

    def recommend(self, text: str, language: Language | None = None) -> RecommendedFramework:
        found = recommend(self.translators.to_english(text, language).english, self.vocabulary)
        return RecommendedFramework(
            framework=found.framework.name, reason=found.reason, cue=found.cue or None
        )


def _question(said: Sequence[str]) -> str:
    """The latest question, or else the opening message: a short answer says nothing of the kind of study."""
    return next((text for text in reversed(said) if "?" in text and len(text.split()) > 3), said[0])
