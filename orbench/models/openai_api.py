"""`openai:` is OpenAI, or any compatible server, through the official SDK."""

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import openai

from orbench.errors import MissingKey
from orbench.models.base import Connection
from orbench.models.remote import NO_KEY, TIMEOUT_SECONDS, RemoteModel, RequestFailed
from orbench.types import Settings

CONNECT_SECONDS = 5


class OpenAIModel(RemoteModel):
    def __init__(self, name: str, settings: Settings, connection: Connection) -> None:
        environment = os.environ if connection.use_environment else {}
        key = (connection.api_key or environment.get("OPENAI_API_KEY", "")).strip()
        base_url = connection.base_url or os.environ.get("OPENAI_BASE_URL") or None
        if not key and not base_url:
            raise MissingKey(f"openai:{name} needs a key; set OPENAI_API_KEY, or give your own server's base URL.")
        super().__init__(f"openai:{name}", name, settings, replace(connection, api_key=key, base_url=base_url))
        self._client = openai.OpenAI(
            api_key=key or NO_KEY,
            base_url=base_url,
            max_retries=0,
            timeout=openai.Timeout(TIMEOUT_SECONDS, connect=CONNECT_SECONDS),
        )

    def _request(self, **parameters: Any) -> Iterable[Any]:
        # OpenAI's reasoning models reject the old name, and some compatible servers silently ignore the new one.
        if self._client.base_url.host.endswith("api.openai.com"):
            parameters["max_completion_tokens"] = parameters.pop("max_tokens")
        try:
            response = self._client.chat.completions.create(**parameters)
            if parameters["stream"]:
                with response:
                    yield from response
            else:
                yield response
        except openai.APIStatusError as problem:
            retry_after = problem.response.headers.get("retry-after")
            raise RequestFailed(problem.message, problem.status_code, problem.body, retry_after) from None
        except openai.APIConnectionError as problem:
            raise RequestFailed(problem.message, unreachable=True) from None
        except Exception as problem:  # a broken stream or body surfaces under the HTTP library's own types
            raise RequestFailed(str(problem), body=getattr(problem, "body", None)) from None
