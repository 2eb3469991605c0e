from picoline.criteria.intake.protocols import StoredBatch


def made_by_another_version(app, project_id, batch_id):
    stored = app.records.get(StoredBatch, project_id, batch_id)
    app.records.commit(stored.model_copy(update={"recipe": "another version's"}))
