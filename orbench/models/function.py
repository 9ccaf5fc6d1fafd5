"""Any Python function from text to text."""

import asyncio
import inspect
from collections.abc import Callable, Sequence
from threading import Event

from orbench.errors import OrbenchError, first_line
from orbench.models.base import Connection, ModelInfo, OnText, Replies
from orbench.models.reasoning import parse_reply
from orbench.models.threads import ask_all
from orbench.types import Reply, Settings


class FunctionModel:
    settings = None  # the function has its own, which we cannot see

    def __init__(self, function: Callable[[str], object], settings: Settings, connection: Connection) -> None:
        if settings != Settings() or connection.base_url or connection.api_key:
            raise OrbenchError("A function gets only the prompt; set the system prompt and the rest inside it.")
        self.info = ModelInfo(f"function:{getattr(function, '__name__', type(function).__name__)}")
        self._function = function
        self._concurrency = connection.concurrency or 1  # the function may not be safe to call from several threads

    def replies(self, prompts: Sequence[str], stop: Event, on_text: OnText | None = None) -> Replies:
        return ask_all(self._ask, prompts, self._concurrency, stop)

    def _ask(self, prompt: str) -> Reply:
        try:
            text = self._function(prompt)
            if inspect.iscoroutine(text):
                text = asyncio.run(text)
        except Exception as problem:
            return Reply(finish="error", error=f"{type(problem).__name__}: {first_line(problem)}")
        if not isinstance(text, str):
            return Reply(finish="error", error=f"the function returned {type(text).__name__}, not text")
        return parse_reply(text)
