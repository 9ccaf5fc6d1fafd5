"""What chat-completion APIs share: reading a reply, retrying, and telling a block from a fault."""

import random
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from threading import Event
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from orbench.errors import OrbenchError, first_line
from orbench.models.base import Connection, ModelInfo, OnText, Replies, chat
from orbench.models.reasoning import parse_reply
from orbench.models.threads import ask_all
from orbench.types import Finish, Reply, Settings

DEFAULT_CONCURRENCY = 8
TIMEOUT_SECONDS = 300
RETRY_WAITS = (0.5, 1.5, 4.0)
MAX_RETRY_WAIT = 60.0
BLOCK_CODES = {"content_filter", "content_policy_violation", "invalid_prompt", "bio_policy", "cyber_policy"}
NO_KEY = "no-key-needed"  # the SDKs insist on a key, and would otherwise fall back on this machine's
SHORTEST_SECRET = 8  # hiding a dummy key such as "x" would mangle every text that has an x


@dataclass
class RequestFailed(Exception):
    message: str
    status: int | None = None  # None: no HTTP answer, or a broken one
    body: object = None
    retry_after: str | None = None
    unreachable: bool = False

    @property
    def details(self) -> dict[str, Any]:
        error = self.body.get("error", self.body) if isinstance(self.body, dict) else None
        return error if isinstance(error, dict) else {"message": error}

    def __str__(self) -> str:
        message = str(self.details.get("message") or self.message)
        return f"HTTP {self.status}: {message}" if self.status else message


class RemoteModel(ABC):
    def __init__(self, spec: str, name: str, settings: Settings, connection: Connection) -> None:
        self.settings = settings
        self.info = ModelInfo(spec, base_url=_without_credentials(connection.base_url))
        self._name = name
        self._concurrency = connection.concurrency or DEFAULT_CONCURRENCY
        self._secrets = _secrets(connection)
        self._has_answered = False

    @abstractmethod
    def _request(self, **parameters: Any) -> Iterable[Any]:
        """The completion, or with `stream=True` its chunks. Raises RequestFailed."""

    def replies(self, prompts: Sequence[str], stop: Event, on_text: OnText | None = None) -> Replies:
        return ask_all(lambda prompt: self._ask(prompt, stop, on_text), prompts, self._concurrency, stop)

    def _ask(self, prompt: str, stop: Event, on_text: OnText | None) -> Reply:
        waits = iter(RETRY_WAITS)
        while True:
            try:
                reply = self._complete(prompt, stop, on_text)
            except RequestFailed as failure:
                wait = next(waits, None) if _is_passing(failure) else None
                if wait is None or stop.wait(_seconds_to_wait(failure, wait)):
                    return self._give_up(failure)
            else:
                self._has_answered = True
                return reply

    def _complete(self, prompt: str, stop: Event, on_text: OnText | None) -> Reply:
        text = reasoning = finish_reason = ""
        for chunk in self._request(
            model=self._name,
            messages=chat(prompt, self.settings),
            max_tokens=self.settings.max_tokens,
            temperature=self.settings.temperature,
            stream=on_text is not None,
        ):
            if error := getattr(chunk, "error", None):
                raise RequestFailed("the server reported an error", body={"error": error})
            for choice in (getattr(chunk, "choices", None) or [])[:1]:
                message = getattr(choice, "delta" if on_text else "message", None)
                text += _text_of(message, "content", "refusal")
                reasoning += _text_of(message, "reasoning", "reasoning_content")
                finish_reason = str(choice.finish_reason or finish_reason)
            if on_text:
                on_text(self._hide_secrets(text))
                if stop.is_set():
                    raise RequestFailed("stopped before the reply ended")
        if finish_reason == "error" or not (finish_reason or text):
            raise RequestFailed("the server sent no chat completion")
        return parse_reply(self._hide_secrets(text), _finish(finish_reason), self._hide_secrets(reasoning))

    def _give_up(self, failure: RequestFailed) -> Reply:
        said = first_line(self._hide_secrets(str(failure)))
        code, spec = str(failure.details.get("code")), self.info.spec
        if code in BLOCK_CODES:
            return Reply(finish="blocked", error=said)
        if failure.status == 401:
            raise OrbenchError(f"The server wants a valid key for {spec} ({said}).")
        if failure.status == 402 or code == "insufficient_quota":
            raise OrbenchError(f"The account has no credit left for {spec} ({said}).")
        if failure.status == 404 or code in ("model_not_found", "model_not_supported"):
            raise OrbenchError(f"The server does not know {spec}; check the name and the base URL ({said}).")
        if failure.unreachable and not self._has_answered:
            where = self.info.base_url or f"the API of {spec}"
            raise OrbenchError(f"Cannot reach {where}; check the address and that the server is up.")
        return Reply(finish="error", error=said)

    def _hide_secrets(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "[hidden]")
        return text


def _text_of(message: object, *fields: str) -> str:
    value = next(filter(None, (getattr(message, name, None) for name in fields)), "")
    if isinstance(value, list):  # some servers send content in typed parts
        return "".join(part.get("text", "") for part in value if isinstance(part, dict))
    return str(value)


def _finish(finish_reason: str) -> Finish:
    if finish_reason.startswith("content_filter"):
        return "blocked"
    return "length" if finish_reason == "length" else "stop"


def _is_passing(failure: RequestFailed) -> bool:
    if str(failure.details.get("code")) in (*BLOCK_CODES, "insufficient_quota"):
        return False
    return failure.status is None or failure.status in (408, 429) or failure.status >= 500


def _seconds_to_wait(failure: RequestFailed, usual: float) -> float:
    if failure.retry_after and re.fullmatch(r"\d+(\.\d+)?", failure.retry_after):
        return min(float(failure.retry_after), MAX_RETRY_WAIT)
    return usual * random.uniform(0.8, 1.2)  # so that throttled threads do not all return at once


def _without_credentials(url: str | None) -> str | None:
    if url is None:
        return None
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable()
    except ValueError:
        valid = False
    if not valid:
        raise OrbenchError("The base URL must be an http or https address, such as http://localhost:8000/v1.")
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"


def _secrets(connection: Connection) -> list[str]:
    key = connection.api_key or ""
    if not re.fullmatch(r"[!-~]*", key):  # an HTTP library's complaint would quote it
        raise OrbenchError("The key holds a space or a character that keys do not have; copy it again.")
    url = urlsplit(connection.base_url or "")
    candidates = [key, url.password, *(value for _, value in parse_qsl(url.query))]
    return [secret for secret in candidates if secret and len(secret) >= SHORTEST_SECRET]
