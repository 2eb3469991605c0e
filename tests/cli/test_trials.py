import json

import pytest

from picoline.core.ports.articles import Article
from picoline.wiring import App
from tests.doubles.documents import pdf_of, protocol_pdf
from tests.doubles.registry_server import RegistryServer


@pytest.fixture(autouse=True)
def registry(monkeypatch):
    with RegistryServer() as server:
        monkeypatch.setenv("PICOLINE_REGISTRY_URL", server.api)
        server.add("NCT00000001", pdf=protocol_pdf())
        server.add("NCT00000002", pdf=pdf_of("Signatures"))
        papers = [
            Article(pmid="1", title="Rest", nct_ids=["NCT00000001", "NCT00000002"], retracted=True),
            Article(pmid="2", title="Sleep", abstract="ISRCTN12345678"),
            Article(pmid="3", title="Naps (NCT00000009)"),
        ]
        app = App()
        app.library.add(app.projects.named("rest").id, papers, source="test")
        yield server


def test_the_report_is_printed_and_progress_stays_out_of_it(cli):
    result = cli("trials", "--project", "rest")
    assert result.exit_code == 0
    assert "Trials: 3 of 3" in result.stderr
    for line in (
        "Criteria from the protocol.",
        "Criteria from the registry only. The posted protocol Prot_000.pdf could not be used",
        "[RETRACTED] Rest (PMID 1)",
        "does not know\n  NCT00000009",
        "no trial found on ClinicalTrials.gov\n  Sleep",
        "ISRCTN12345678 in Sleep",
    ):
        assert line in result.stdout


def test_a_failed_trial_is_reported_with_the_rest_and_fails_the_command(cli, registry):
    registry.add("NCT00000009", criteria="")
    result = cli("trials", "--project", "rest", "--json")
    assert [trial["status"] for trial in json.loads(result.stdout)["trials"]] == ["done", "done", "failed"]
    assert (result.exit_code, "1 of 3 trials failed" in result.stderr) == (1, True)
