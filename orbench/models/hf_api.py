"""`hf-api:` is Hugging Face's Inference Providers, or an endpoint of one's own, through huggingface_hub."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from huggingface_hub import InferenceClient, get_token
from huggingface_hub.errors import HfHubHTTPError

from orbench.errors import MissingKey
from orbench.models.base import Connection
from orbench.models.remote import NO_KEY, TIMEOUT_SECONDS, RemoteModel, RequestFailed
from orbench.types import Settings

# Given as a base URL, the router picks the provider and reads the `:PROVIDER` ending of a name itself.
ROUTER = "https://router.huggingface.co/v1"


class HfApiModel(RemoteModel):
    def __init__(self, name: str, settings: Settings, connection: Connection) -> None:
        key = (connection.api_key or (connection.use_environment and get_token()) or "").strip()
        if not key and not connection.base_url:
            raise MissingKey(f"hf-api:{name} needs a Hugging Face token; set HF_TOKEN or run `hf auth login`.")
        super().__init__(f"hf-api:{name}", name, settings, replace(connection, api_key=key))
        self._key = key or NO_KEY
        self._base_url = connection.base_url or ROUTER

    def _request(self, **parameters: Any) -> Iterable[Any]:
        try:
            # A client keeps its streams open until it is closed, so each request has its own.
            with InferenceClient(base_url=self._base_url, api_key=self._key, timeout=TIMEOUT_SECONDS) as client:
                response = client.chat_completion(**parameters)
                yield from response if parameters["stream"] else [response]
        except HfHubHTTPError as problem:
            answer, body = problem.response, None
            with suppress(Exception):  # the body may be unread, or not JSON
                body = answer.json()
            message = problem.server_message or answer.reason_phrase
            raise RequestFailed(message, answer.status_code, body, answer.headers.get("retry-after")) from None
        except Exception as problem:  # which HTTP library raised it depends on huggingface_hub's version
            unreachable = type(problem).__name__ in ("ConnectError", "InferenceTimeoutError")
            raise RequestFailed(str(problem), unreachable=unreachable) from None
