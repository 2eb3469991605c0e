"""Verdicts on real trials, against the model-labelled cells in labelled_cells.tsv.

required     only people with it
excluded     people with it may not take part, even if only a severe, recent or uncontrolled form is named
restricted   a numeric or graded limit on a measure, an age limit, or one sex only
allowed      the source says so: an exception to an exclusion, "are eligible", or both sexes
not_stated   the source is silent
"""

import csv
import os
from pathlib import Path
from typing import NamedTuple

import pytest
from picoline.studied.verdicts.table import compare

import picoline
from picoline.studied.records import Cell, Trial
from picoline.wiring import App
from tests.reference import DATA, needs_reference

pytestmark = needs_reference

DEFAULT_TOPICS = {"age", "sex", "pregnancy", "kidney function", "liver function"}


class Judged(NamedTuple):
    trial: Trial
    topic: str
    label: str
    cell: Cell

    def __str__(self):
        found = f"{self.cell.verdict} from {self.cell.quote!r}"
        return f"{self.trial.name} | {self.topic} | labelled {self.label}, got {found}"


def labels_by_source():
    lines = Path(__file__).with_name("labelled_cells.tsv").read_text(encoding="utf-8").splitlines()
    labels = {}
    for row in csv.DictReader((line for line in lines if not line.startswith("#")), delimiter="\t"):
        labels.setdefault(row["source"], {})[row["topic"]] = row["verdict"]
    return labels


def judge(source, labels, vocabulary):
    path = DATA / ("protocols" if source.endswith(".pdf") else "registry") / source
    trial = Trial(path.stem, picoline.extract_criteria(path))
    about = [topic for topic in labels if topic not in DEFAULT_TOPICS]
    cells = {row.topic.casefold(): row.cells[0] for row in compare([trial], about, vocabulary).rows}
    return [Judged(trial, topic, label, cells[topic.casefold()]) for topic, label in labels.items()]


@pytest.fixture(scope="module")
def judged(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        # The fixture that isolates each test runs after this one.
        for name in list(os.environ):
            if name.startswith(("PICOLINE_", "GEMINI_", "NCBI_", "GOOGLE_")):
                patch.delenv(name)
        patch.setenv("PICOLINE_HOME", str(tmp_path_factory.mktemp("home")))
        vocabulary = App().vocabulary
        return [
            one for source, labels in labels_by_source().items() for one in judge(source, labels, vocabulary)
        ]


def is_in_source(evidence, batch):
    if evidence.criterion_id:
        texts = [criterion.text for criterion in batch.criteria if criterion.id == evidence.criterion_id]
    else:
        texts = [value for _, value in batch.registry_limits or () if value]
    return bool(evidence.quote) and any(evidence.quote in text for text in texts)


def test_nine_verdicts_in_ten_are_right(judged):
    misses = [one for one in judged if one.cell.verdict != one.label]
    right = len(judged) - len(misses)
    print(*misses, f"{right} of {len(judged)} right", sep="\n")
    assert len(judged) >= 130
    assert right / len(judged) >= 0.9


def test_nothing_a_trial_excludes_is_called_allowed_or_required(judged):
    excluded = [one for one in judged if one.label == "excluded"]
    assert excluded
    assert [str(one) for one in excluded if one.cell.verdict in ("allowed", "required")] == []


def test_every_verdict_has_a_quote_that_is_in_its_source(judged):
    stated = [one for one in judged if one.cell.verdict != "not_stated" or one.cell.quote]
    unfounded = [
        f"{one.trial.name} | {one.topic} | {evidence.quote!r}"
        for one in stated
        for evidence in (one.cell, *one.cell.also)
        if not is_in_source(evidence, one.trial.batch)
    ]
    assert stated
    assert unfounded == []
