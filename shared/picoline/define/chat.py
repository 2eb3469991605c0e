"""One turn of the Define chat: save the message, ask the engine, check its fields, save both."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from picoline.core.errors import InputError
from picoline.core.messages import _, say
from picoline.core.ports.model import Turn
from picoline.core.projects import Entry, Project, Projects
from picoline.core.storage import Records, retry_on_conflict
from picoline.define.advising import Adviser
from picoline.define.conversations import (
    MAX_MESSAGE_LENGTH,
    MAX_REPLY_LENGTH,
    Conversation,
    Conversations,
)
from picoline.define.engine import Answer, ChatEngine, Situation, Value, unheard
from picoline.define.english import is_text
from picoline.define.guidance.fields import FieldWords
from picoline.define.merging import admitted, merge
from picoline.define.records import ChatResponse
from picoline.language.rendering import Language
from picoline.language.translation import Translators


@dataclass(frozen=True)
class OpenTurn:
    """A user's message that is saved and waits for its reply."""

    project: Project
    """As the turn found it, in the turn's framework."""
    message_id: str
    situation: Situation
    names_framework: bool
    warnings: list[str]


class Chat:
    def __init__(
        self,
        records: Records,
        projects: Projects,
        engine: ChatEngine,
        translators: Translators,
        adviser: Adviser,
    ) -> None:
        self._records = records
        self._conversations = Conversations(records)
        self._projects = projects
        self._engine = engine
        self._translators = translators
        self._adviser = adviser

    def send(
        self, project: Project, message: str, framework: str | None = None, language: Language = "en"
    ) -> ChatResponse:
        return self.answer(self.receive(project, message, framework, language))

    def receive(
        self, project: Project, message: str, framework: str | None = None, language: Language = "en"
    ) -> OpenTurn:
        """Saves the user's message. Without a `framework` the project keeps its own."""
        message = message.strip()
        if not 0 < len(message) <= MAX_MESSAGE_LENGTH or not is_text(message):
            raise InputError(
                _("message: Must be UTF-8 text of 1 to {most} characters.", most=MAX_MESSAGE_LENGTH)
            )
        found = project.model_copy(deep=True)
        found.switch_framework(project.framework_type if framework is None else framework)

        def save() -> OpenTurn:
            conversation = self._conversations.of(project.id)
            saved = conversation.receive(message)
            # "en" is also what a caller who names no language sends.
            fixed = conversation.language or (
                self._translators.detect(message) if language == "en" else language
            )
            conversation.language = fixed
            self._records.commit(conversation)
            warnings = (
                []
                if language in ("en", fixed)
                else [say(fixed, "This conversation is in English. Clear it to change the language.")]
            )
            return OpenTurn(
                found, saved.id, _situation(found, conversation, fixed), framework is not None, warnings
            )

        return retry_on_conflict(save)()

    def answer(self, turn: OpenTurn, on_text: Callable[[str], None] = unheard) -> ChatResponse:
        try:
            engine = self._engine.name
            answer = admitted(self._engine.answer(turn.situation, on_text), turn.situation, self._translators)
            project, warnings = retry_on_conflict(self._save)(turn, answer)
        except BaseException:
            self._conversations.mark_failed(turn.project.id, turn.message_id)
            raise
        return self._adviser.response(
            project,
            turn.situation,
            message=answer.message[:MAX_REPLY_LENGTH],
            asked=answer.asked,
            skipped=answer.skipped,
            warnings=[*turn.warnings, *answer.warnings, *warnings],
            engine=engine,
        )

    def _save(self, turn: OpenTurn, answer: Answer) -> tuple[Project, list[str]]:
        """The reply and the fields, in one commit."""
        situation = turn.situation
        project = self._projects.owned(turn.project.id, turn.project.owner)
        wanted = situation.framework.name if turn.names_framework else project.framework_type
        moves = project.switch_framework(situation.framework.name)
        warnings = merge(project, turn.project.entries(), answer, situation)
        if wanted != project.framework_type:
            # Someone chose another framework while the engine was at work.
            moves = project.switch_framework(wanted)
        conversation = self._conversations.of(project.id)
        asked = next((field.role for field in situation.framework.fields if field.key == answer.asked), None)
        conversation.reply(turn.message_id, answer.message[:MAX_REPLY_LENGTH], asked)
        self._records.commit(project, conversation)
        return project, [*map(FieldWords(situation.language).about_move, moves), *warnings]


def _situation(project: Project, conversation: Conversation, language: Language) -> Situation:
    *earlier, latest = conversation.messages
    framework = project.framework
    return Situation(
        message=latest.content,
        language=language,
        framework=framework,
        fields=_values(project.entries()),
        by_hand=frozenset(project.by_hand),
        history=[Turn(message.role, message.content) for message in earlier],
        asked=next((field.key for field in framework.fields if field.role == conversation.asked_role), None),
    )


def _values(entries: Mapping[str, Entry]) -> dict[str, Value]:
    return {key: Value(entry.text, entry.original) for key, entry in entries.items() if entry.text}
