from jsonschema import validate
from openapi_spec_validator import OpenAPIV31SpecValidator

from picoline.web.route_modules import all_routes


def test_the_document_is_valid_and_lists_every_api_route(site):
    document = site.test_client().get("/api/v1/openapi.json").json
    OpenAPIV31SpecValidator(document).validate()
    listed = {(method.upper(), path) for path, methods in document["paths"].items() for method in methods}
    assert listed == {(route.method, route.path) for route in all_routes() if not route.is_page}
    assert document["paths"]["/api/v1/health"]["get"]["security"] == []


def test_a_real_reply_matches_its_documented_schema(client, project_id, upload, run_jobs):
    ids = {"project_id": project_id, "protocol_id": upload().json["protocol_id"]}
    run_jobs()
    document = client.get("/api/v1/openapi.json").json
    path = "/api/v1/projects/{project_id}/protocols/{protocol_id}"
    schema = document["paths"][path]["get"]["responses"]["200"]["content"]["application/json"]["schema"]
    reply = client.get(path.format(**ids)).json
    assert reply["batch"]["criteria"]
    validate(reply, schema | {"components": document["components"]})
