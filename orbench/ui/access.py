"""What a visitor may make this machine do. Checked in the handlers, because a client can send any value."""

import os

from orbench.errors import MissingKey, OrbenchError
from orbench.models import load_model, split_spec
from orbench.models.base import Connection, Model
from orbench.types import Settings

LOCAL_MODELS = ("hf:HuggingFaceTB/SmolLM2-135M-Instruct", "hf:HuggingFaceTB/SmolLM2-360M-Instruct")
MAX_PUBLIC_PROMPTS = 2000


def is_public() -> bool:
    """Whether anyone but the person at this machine can open the page."""
    shared = os.environ.get("SPACE_ID") or os.environ.get("GRADIO_SHARE", "").lower() == "true"
    return bool(shared) or os.environ.get("GRADIO_SERVER_NAME", "127.0.0.1") not in ("127.0.0.1", "localhost", "::1")


def visitor_model(spec: str, settings: Settings, base_url: str, key: str) -> Model:
    provider, name = split_spec(spec)
    if is_public() and provider == "hf" and f"hf:{name}" not in LOCAL_MODELS:
        raise OrbenchError("This public page runs only the example hf: models; use hf-api: with your own token.")
    if is_public() and base_url:
        raise OrbenchError("This public page does not call other servers; run orbench on your own machine for that.")
    # This machine's keys never go to an address that was typed in.
    connection = Connection(base_url or None, key or None, use_environment=not is_public() and not base_url)
    try:
        return load_model(spec, settings, connection)
    except MissingKey:
        raise OrbenchError(f"{spec} needs a key; paste yours into 'API key' under 'More settings'.") from None


def check_run_size(prompts: int) -> None:
    if is_public() and prompts > MAX_PUBLIC_PROMPTS:
        raise OrbenchError(f"This public page runs at most {MAX_PUBLIC_PROMPTS:,} prompts at a time, not {prompts:,}.")
