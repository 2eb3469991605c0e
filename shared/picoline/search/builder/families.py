"""Words that authors use for one another: kidney, renal and nephr-."""

import tomllib
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files


@dataclass(frozen=True)
class Family:
    name: str
    kind: str
    """small_sites, large_sites or general."""
    forms: tuple[str, ...]

    @property
    def is_site(self) -> bool:
        return self.kind != "general"

    def has(self, word: str) -> bool:
        return any(word.startswith(f[:-1]) if f.endswith("*") else word == f for f in self.forms)


@cache
def families() -> list[Family]:
    kinds = tomllib.loads(files(__package__).joinpath("word_families.toml").read_text("utf-8"))
    return [Family(name, kind, tuple(forms.split())) for kind in kinds for name, forms in kinds[kind].items()]


@lru_cache(maxsize=5_000)
def family_of(word: str) -> Family | None:
    lower = word.lower()
    named = (family for family in families() if family.name == lower)
    return next(named, None) or next((family for family in families() if family.has(lower)), None)
