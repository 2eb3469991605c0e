"""Terms and search strategies, which the chat and the literature agent share."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from picoline.wiring.core import Core

if TYPE_CHECKING:
    from picoline.strategies.builder import QueryBuilder
    from picoline.strategies.saved import Strategies
    from picoline.terms.translation import Translators


class SearchingWiring(Core):
    @cached_property
    def translators(self) -> Translators:
        from picoline.terms.translation import Translators

        return Translators(self.vocabulary)

    @cached_property
    def query_builder(self) -> QueryBuilder:
        from picoline.strategies.builder import QueryBuilder

        return QueryBuilder(self.vocabulary, self.translators)

    @cached_property
    def strategies(self) -> Strategies:
        from picoline.strategies.saved import Strategies

        return Strategies(self.records, self.query_builder, self.vocabulary)
