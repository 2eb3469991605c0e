import subprocess
import sys

import picoline
from tests.doubles.documents import criteria_text


def test_every_public_name_can_be_imported():
    assert [name for name in picoline.__all__ if not hasattr(picoline, name)] == []


def test_extract_criteria_takes_a_path(tmp_path):
    path = tmp_path / "criteria.txt"
    path.write_text(criteria_text())
    batch = picoline.extract_criteria(path)
    assert picoline.Batch.model_validate_json(batch.model_dump_json()) == batch
    assert batch.criteria[2].temporal_constraint.relation == "within"


def test_extracting_text_loads_no_vendor_sdk():
    program = f"import sys, picoline; picoline.extract_criteria({criteria_text()!r}); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert {"pymupdf", "google.genai", "httpx", "requests"}.isdisjoint(loaded.stdout.split())
