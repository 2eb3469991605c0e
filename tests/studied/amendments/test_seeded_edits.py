import pytest

from tests.doubles.amending import EDITS, LAYOUTS, extracted, registry_texts, trial
from tests.reference import needs_reference

# Once their bullets are numbers, the extraction itself cuts these differently.
RECUT = {"NCT00214422", "NCT03737981", "NCT05586230"}


@needs_reference
@pytest.mark.parametrize("kinds", [*((kind,) for kind in EDITS + LAYOUTS), EDITS + LAYOUTS], ids="+".join)
def test_every_edit_to_a_real_record_is_reported_and_nothing_else(kinds):
    texts = list(registry_texts())[::8]
    results = {nct: trial(text, extracted(text), kinds, seed) for seed, (nct, text) in enumerate(texts)}
    tried = {nct: result for nct, result in results.items() if result}
    assert len(tried) >= 4
    for nct, (expected, reported) in tried.items():
        if nct in RECUT and "renumbering" in kinds:
            assert reported >= expected, nct
        else:
            assert reported == expected, nct
