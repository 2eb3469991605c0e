import json

import pytest

from picoline.core.errors import InputError, NotFoundError
from picoline.criteria.intake.protocols import Provenance, Upload
from picoline.criteria.review.requests import Edit, Write
from picoline.studied.trials import unique_names
from picoline.wiring import App
from tests.doubles.batches import small_batch
from tests.doubles.documents import criteria_text, pdf_of, registry_record
from tests.doubles.registry_server import RegistryServer


@pytest.fixture
def app():
    return App()


@pytest.fixture
def project_id(app):
    return app.projects.named("trials").id


@pytest.fixture
def extract(app, project_id):
    def run(content, name, **options):
        return app.criteria.extract(project_id, Upload(content, Provenance(name=name)), **options)

    return run


def test_a_reviewers_edit_wins_and_a_rejected_criterion_is_gone(app, project_id, extract):
    batch = extract(criteria_text().encode(), "a.txt")
    age, *kept, pregnancy = batch.criteria
    app.reviews.edit(project_id, batch.batch_id, age.id, "ada", Edit(revision=0, text="Age over 40 years"))
    app.reviews.reject(project_id, batch.batch_id, pregnancy.id, "ada", Write(revision=0))
    for (trial,) in (app.trials.of_batches(project_id, [batch]), app.trials.of_project(project_id)[0]):
        assert [c.text for c in trial.batch.criteria] == ["Age over 40 years", *(c.text for c in kept)]


def test_a_review_stands_after_a_new_extraction_until_that_has_its_own(app, project_id, extract):
    old = extract(criteria_text().encode(), "a.txt")
    app.reviews.reject(project_id, old.batch_id, old.criteria[-1].id, "ada", Write(revision=0))
    new = extract(criteria_text().encode(), "a.txt", again=True)
    assert "--carry-reviews" in new.warnings[-1]

    def standing():
        (trial,) = app.trials.of_batches(project_id, [new])
        assert app.trials.of_project(project_id) == ([trial], [])
        notes = [each.split(",")[0] for each in trial.batch.warnings if "--carry-reviews" in each]
        return trial.batch.batch_id, len(trial.batch.rejected_criteria), notes

    assert standing() == (old.batch_id, 1, ["The reviewed extraction is used"])
    app.reviews.approve(project_id, new.batch_id, new.criteria[0].id, "ada", Write(revision=0))
    assert standing() == (new.batch_id, 0, ["The decisions on an earlier extraction are not applied"])
    app.amendments.carry_reviews(project_id, old.batch_id, new.batch_id, "ada")
    assert standing() == (new.batch_id, 1, [])


def test_protocols_without_criteria_are_named(app, project_id, extract):
    extract(json.dumps(registry_record()).encode(), "record.json")
    with pytest.raises(InputError):
        extract(b"not a PDF", "broken.pdf")
    app.protocols.register(project_id, Upload(criteria_text().encode(), Provenance(name="late.txt")))
    trials, (failed, queued) = app.trials.of_project(project_id)
    assert [trial.name for trial in trials] == ["NCT00000001"]
    assert failed.startswith("broken.pdf is left out, as its extraction failed: ")
    assert queued == "late.txt is left out, as its extraction is still queued."


def test_a_linked_trial_is_named_until_its_criteria_are_there(monkeypatch):
    with RegistryServer() as registry:
        registry.add("NCT00000001")
        monkeypatch.setenv("PICOLINE_REGISTRY_URL", registry.api)
        app = App()
        project_id = app.projects.named("linked").id
        for nct in ("NCT00000001", "NCT00000002"):
            app.linked_trials.add(project_id, nct)
        assert (
            app.trials.of_project(project_id)[1][0]
            == "NCT00000001 is left out, as it is still being fetched."
        )
        app.linked_trials.drive(project_id, lambda *_: None)
    trials, warnings = app.trials.of_project(project_id)
    assert [trial.name for trial in trials] == ["NCT00000001"]
    assert warnings == ["NCT00000002 is left out, as the registry has no such number."]


def test_chosen_protocols_keep_their_order_and_must_be_the_projects(app, project_id, extract):
    a, _, c = (extract(criteria_text(age).encode(), f"{age}.txt").protocol_id for age in (18, 19, 20))
    assert [trial.name for trial in app.trials.of_project(project_id, [c, a, c])[0]] == ["20.txt", "18.txt"]
    assert app.trials.of_project(project_id, []) == ([], [])
    with pytest.raises(NotFoundError):
        app.trials.of_project(app.projects.named("other").id, [a])


def test_a_batch_keeps_the_abbreviations_that_its_criteria_use(app, project_id, extract, monkeypatch):
    batch = extract(
        pdf_of("A study of zebra pox (ZP) and yak flu (YF)\n\n" + criteria_text() + "\n9. ZP"), "a.pdf"
    )
    monkeypatch.setattr(type(app.pdf), "open", lambda *_: pytest.fail("The PDF was parsed again."))
    (trial,) = app.trials.of_batches(project_id, [batch])
    assert trial.batch.abbreviations == {"ZP": "zebra pox"}


@pytest.mark.parametrize(
    ("changes", "names"),
    [
        ([{}, {"nct": None, "source": "in/b.pdf"}], ["NCT00000001", "b.pdf"]),
        ([{}, {"source_kind": "registry"}], ["NCT00000001 (protocol)", "NCT00000001 (registry)"]),
        ([{"source": "v1.pdf"}, {"source": "v2.pdf"}], ["NCT00000001 (v1.pdf)", "NCT00000001 (v2.pdf)"]),
        ([{"nct": None, "source": f"{folder}/p.pdf"} for folder in "ab"], ["a/p.pdf", "b/p.pdf"]),
        ([{"nct": None}] * 3, ["gout.pdf", "gout.pdf (2)", "gout.pdf (3)"]),
    ],
)
def test_namesakes_are_told_apart(changes, names):
    assert unique_names([small_batch(**change) for change in changes]) == names
