"""Translations in the store, under a small memory of the latest."""

import logging
import threading
from collections import OrderedDict
from collections.abc import Sequence
from datetime import datetime

from picoline.core.errors import ConflictError
from picoline.core.ports.store import GLOBAL
from picoline.core.storage import Record, Records

REMEMBERED = 256

_log = logging.getLogger(__name__)


class Translation(Record):
    """Its id derives from the English, the language, the model and the prompt."""

    KIND = "abstract_translation"

    space: str = GLOBAL
    text: str
    translated_at: datetime


class TranslationCache:
    """Safe to use from several threads. `load` and `save` raise what the store raises."""

    def __init__(self, records: Records, size: int = REMEMBERED) -> None:
        self._records = records
        self._size = size
        self._recent: OrderedDict[str, Translation] = OrderedDict()
        self._lock = threading.Lock()

    def recall(self, ids: Sequence[str]) -> dict[str, Translation]:
        with self._lock:
            found = {key: self._recent[key] for key in ids if key in self._recent}
            for key in found:
                self._recent.move_to_end(key)
        return found

    def load(self, ids: Sequence[str]) -> dict[str, Translation]:
        stored = self._records.get_many(Translation, GLOBAL, ids) if ids else []
        found = {each.id: each for each in stored if each}
        for translation in found.values():
            self._remember(translation)
        return found

    def save(self, translation: Translation) -> None:
        self._remember(translation)
        try:
            self._records.commit(translation)
        except ConflictError:
            _log.debug("Another request stored translation %s first.", translation.id)

    def _remember(self, translation: Translation) -> None:
        with self._lock:
            self._recent[translation.id] = translation
            self._recent.move_to_end(translation.id)
            if len(self._recent) > self._size:
                self._recent.popitem(last=False)
