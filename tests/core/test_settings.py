import pytest

from picoline.core.errors import InputError
from picoline.core.settings import Settings


@pytest.mark.parametrize(
    ("environment", "named"),
    [
        ({"K_SERVICE": "picoline-api"}, "PICOLINE_CLOUD_PROJECT"),
        ({"PICOLINE_CLOUD_PROJECT": "demo"}, "PICOLINE_DATA_BUCKET"),
        ({"PICOLINE_MODEL_URL": "localhost:11434"}, "PICOLINE_MODEL_URL"),
        ({"PICOLINE_JOB_LEASE_SECONDS": "soon"}, "PICOLINE_JOB_LEASE_SECONDS"),
    ],
)
def test_a_missing_or_wrong_setting_is_named(environment, named):
    with pytest.raises(InputError, match=named):
        Settings.from_environment(environment)


def test_keys_stay_out_of_the_printed_settings():
    assert "secret" not in repr(Settings.from_environment({"GEMINI_API_KEY": "secret"}))


@pytest.mark.parametrize(
    "name",
    ["PICOLINE_HOME", "GEMINI_API_KEY", "PICOLINE_MODEL_URL", "PICOLINE_MODEL_NAME", "PICOLINE_MESH_URL"],
)
@pytest.mark.parametrize("value", ['"hush"', "'hush' ", "“hush”"])
def test_quotation_marks_left_around_a_value_are_refused_without_showing_it(name, value):
    with pytest.raises(InputError, match=f"^{name} has quotation marks around its value. Remove them.$"):
        Settings.from_environment({name: value})


def test_an_apostrophe_inside_a_value_is_kept():
    assert Settings.from_environment({"NCBI_EMAIL": "o'neil@example.org"}).ncbi_email == "o'neil@example.org"
