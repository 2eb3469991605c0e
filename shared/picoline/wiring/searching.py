"""Terms and search strategies, which the chat and the literature agent share."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from picoline.wiring.core import Core

if TYPE_CHECKING:
    from picoline.terms.translation import Translators


class SearchingWiring(Core):
    @cached_property
    def translators(self) -> Translators:
        from picoline.terms.translation import Translators

        return Translators(self.vocabulary)
