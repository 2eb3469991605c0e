"""The Define chat."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from picoline.wiring.searching import SearchingWiring

if TYPE_CHECKING:
    from picoline.define.advising import Adviser
    from picoline.define.chat import Chat
    from picoline.define.conversations import Conversations
    from picoline.define.engine import ChatEngine
    from picoline.define.english import TypedFields


class DefineWiring(SearchingWiring):
    @cached_property
    def conversations(self) -> Conversations:
        from picoline.define.conversations import Conversations

        return Conversations(self.records)

    @cached_property
    def chat(self) -> Chat:
        from picoline.define.chat import Chat

        return Chat(self.records, self.projects, self.chat_engine, self.translators, self.adviser)

    @cached_property
    def chat_engine(self) -> ChatEngine:
        if self.model:
            from picoline.define.model_step.engine import ModelEngine

            return ModelEngine(self.model, self.translators)
        from picoline.define.rules import RulesEngine

        return RulesEngine(self.vocabulary, self.translators)

    @cached_property
    def adviser(self) -> Adviser:
        from picoline.define.advising import Adviser

        return Adviser(self.vocabulary, self.translators)

    @cached_property
    def typed_fields(self) -> TypedFields:
        from picoline.define.english import TypedFields

        return TypedFields(self.translators)
