"""Turns a model spec into something that answers prompts."""

from collections.abc import Callable

from orbench.errors import OrbenchError
from orbench.models.base import Connection, Model
from orbench.types import Settings

SPEC_FORMS = "hf:ORG/NAME, hf:FOLDER, hf-api:ORG/NAME or openai:NAME"


def load_model(model: str | Callable[[str], str], settings: Settings, connection: Connection) -> Model:
    """Cheap: weights load, and servers are called, only when the first reply is asked for."""
    # Each back end is imported only when used, because torch and the SDKs take seconds.
    if callable(model):
        from orbench.models.function import FunctionModel

        return FunctionModel(model, settings, connection)
    provider, name = split_spec(model)
    if provider == "hf":
        from orbench.models.local import LocalModel

        return LocalModel(name, settings, connection)
    if provider == "hf-api":
        from orbench.models.hf_api import HfApiModel

        return HfApiModel(name, settings, connection)
    from orbench.models.openai_api import OpenAIModel

    return OpenAIModel(name, settings, connection)


def split_spec(spec: str) -> tuple[str, str]:
    provider, _, name = (part.strip() for part in str(spec).partition(":"))
    if provider not in ("hf", "hf-api", "openai") or not name:
        raise OrbenchError(f"{spec!r} is not a model spec; write {SPEC_FORMS}.")
    return provider, name
