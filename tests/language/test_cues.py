import importlib
import re
from dataclasses import replace
from pathlib import Path

import pytest

import picoline
from picoline.language.cues import Cues

ROOT = Path(picoline.__file__).parent
MODULES = [
    importlib.import_module(".".join(path.relative_to(ROOT.parent).with_suffix("").parts))
    for path in sorted(ROOT.rglob("*.py"))
    if "= Cues(" in path.read_text("utf-8")
]
FILES = {each for module in MODULES for each in vars(module).values() if isinstance(each, Cues)}
RULES = [
    pytest.param(cues, rule, id=f"{cues.path.parent.name}/{cues.path.stem}:{rule.kind}")
    for cues in sorted(FILES, key=lambda cues: cues.path)
    for rule in cues.rules
]


@pytest.mark.parametrize(("cues", "rule"), RULES)
def test_every_cue_is_found_in_its_examples(cues, rule):
    for example in rule.examples:
        plain = re.sub(r"[{}\[\]]", "", example) if "{" in example else example
        # Word by word, since the words of an act name the same groups.
        alone = [replace(rule, words=(word,)) for word in rule.words] or [rule]
        found = (match[0] for each in alone for match in re.finditer(cues.source(each), plain, re.IGNORECASE))
        assert any(found), example


def test_every_cue_file_is_tested():
    files = set(ROOT.rglob("cues.toml"))
    assert files <= {cues.path for cues in FILES}


def cues_from(folder, text):
    (folder / "cues.toml").write_text(text)
    return Cues(str(folder / "module.py"))


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ('words = ["no"], examples = ["no"], directon = "forward"', "directon"),
        ('words = ["no"], examples = ["no"], direction = "left"', "direction is one of"),
        ('words = ["no"]', "examples"),
        ('words = "no", examples = ["no"]', "lists"),
        ('words = ["^no"], examples = ["no"]', "place"),
    ],
)
def test_a_faulty_cue_is_refused_by_name(tmp_path, rule, cause):
    with pytest.raises(ValueError, match=f"'denial'.*{cause}"):
        cues_from(tmp_path, f"denial = {{ {rule} }}").of("denial")


def test_a_kind_holds_its_parts_and_its_references(tmp_path):
    cues = cues_from(
        tmp_path,
        """people = { phrases = "adult/s", examples = ["adults"] }
        title.long = { words = ["eligible <people>"], examples = ["eligible adults"] }
        title.bare = { words = ["entry"], place = "whole", examples = ["Entry"] }
        """,
    )
    texts = ["All eligible adults", "Entry", "Entry fee"]
    assert [bool(cues("title").search(text)) for text in texts] == [True, True, False]
    with pytest.raises(KeyError, match="titles"):
        cues("titles")
