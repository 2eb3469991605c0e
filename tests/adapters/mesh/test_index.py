import bz2
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from picoline.adapters.mesh import MeshIndex
from picoline.adapters.mesh.sources import load_plain_data
from picoline.core.errors import PicolineError


@pytest.fixture
def mesh(home):
    return MeshIndex(home)


@pytest.mark.parametrize(
    ("name", "heading"),
    [
        ("breast cancer", "Breast Neoplasms"),
        ("HEART-ATTACKS", "Myocardial Infarction"),
        ("type II diabetes", "Diabetes Mellitus, Type 2"),
        ("oesophageal tumours", "Esophageal Neoplasms"),
        ("Crohn’s disease", "Crohn Disease"),
        ("Eliquis", "apixaban"),
        ("beta-blocker", "Adrenergic beta-Antagonists"),
        ("aids", "Acquired Immunodeficiency Syndrome"),
        ("hearing aid", "Hearing Aids"),
        ("imatinib", "Imatinib Mesylate"),
        ("hemodialysis", "Renal Dialysis"),
        ("tiotropium", "Tiotropium Bromide"),
    ],
)
def test_everyday_names_find_their_heading(mesh, name, heading):
    assert mesh.lookup(name)[0].heading == heading


def test_mentions_are_the_longest_names_and_no_ordinary_words(mesh):
    text = "Gave a dress, ever? Can all of them aid fever, yellow skin or non-small cell lung cancer today?"
    with ThreadPoolExecutor(4) as pool:
        for found in pool.map(mesh.mentions, [text] * 8):
            assert [text[m.start : m.end] for m in found] == ["fever", "skin", "non-small cell lung cancer"]


def test_a_class_lists_its_drugs_but_not_their_target(mesh):
    drugs = {drug.heading for drug in mesh.members(mesh.lookup("statins")[0])}
    assert {"Simvastatin", "Rosuvastatin Calcium"} <= drugs
    assert "Hydroxymethylglutaryl CoA Reductases" not in drugs


def test_trees_are_walked_both_ways(mesh):
    diabetes, type_2 = mesh.get("D003920"), mesh.get("D003924")
    assert type_2 in mesh.narrower(diabetes, depth=1)
    assert mesh.broader(type_2) == [diabetes]


def test_a_missing_index_says_how_to_build_it(home):
    with pytest.raises(PicolineError, match="python -m picoline"):
        MeshIndex(home, home / "absent").lookup("pain")


def test_a_pickle_may_hold_only_plain_data():
    with pytest.raises(pickle.UnpicklingError):
        load_plain_data(bz2.compress(pickle.dumps(Path("a"))))
