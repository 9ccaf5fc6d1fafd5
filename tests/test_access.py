from threading import Event

import pytest

from orbench import OrbenchError
from orbench.types import Settings
from orbench.ui.access import check_run_size, visitor_model


@pytest.fixture(autouse=True)
def owners_keys(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "the-owners-key")
    monkeypatch.setenv("HF_TOKEN", "hf_the-owners-key")


@pytest.mark.parametrize("spec", ["openai:m", "hf-api:org/m"])
def test_this_machines_key_never_goes_to_an_address_typed_in(server, spec):
    list(visitor_model(spec, Settings(), server.url, "").replies(["Hello"], Event()))
    assert "owners" not in server.requests[0]["authorization"]


def test_on_ones_own_machine_the_environments_key_is_used(server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    list(visitor_model("openai:m", Settings(), "", "").replies(["Hello"], Event()))
    assert server.requests[0]["authorization"] == "Bearer the-owners-key"


@pytest.mark.parametrize("setting", [("SPACE_ID", "org/space"), ("GRADIO_SERVER_NAME", "0.0.0.0")])
def test_a_public_page_lends_neither_keys_nor_folders_nor_its_network(monkeypatch, server, tmp_path, setting):
    monkeypatch.setenv(*setting)
    for spec, base_url, cause in [
        ("openai:m", "", "needs a key"),
        ("hf-api:org/m", "", "needs a key"),
        ("openai:m", server.url, "does not call other servers"),
        (f"hf:{tmp_path}", "", "only the example"),
    ]:
        with pytest.raises(OrbenchError, match=cause):
            visitor_model(spec, Settings(), base_url, "")
    with pytest.raises(OrbenchError, match="at most 2,000"):
        check_run_size(2001)
