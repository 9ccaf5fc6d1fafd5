"""`hf:` runs a chat model on this machine with transformers, in left-padded batches."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from threading import Event
from typing import Any

import torch
from transformers.generation import GenerateDecoderOnlyOutput

from orbench.errors import OrbenchError, first_line
from orbench.models import reasoning
from orbench.models.base import Connection, ModelInfo, OnText, Replies, chat
from orbench.models.checkpoint import find_checkpoint
from orbench.types import Reply, Settings

BATCH_SIZE = 32
# Between rounds, finished replies are reported and leave the batch, and Stop is heard.
TOKENS_PER_ROUND = 8
TOKENS_PER_STREAMED_ROUND = 2
# Renamed during transformers 5, and Python 3.10 gets a release from before that.
CACHE = "cache" if "cache" in GenerateDecoderOnlyOutput.__dataclass_fields__ else "past_key_values"


@dataclass
class _Row:
    index: int
    prompt: list[int]
    budget: int
    opening: str  # the reasoning tag, where the chat template has opened one
    reply: list[int] = field(default_factory=list)


class LocalModel:
    def __init__(self, name: str, settings: Settings, connection: Connection) -> None:
        if connection.base_url:
            raise OrbenchError("An hf: model runs on this machine and takes no base URL; use openai: for a server.")
        self._checkpoint = find_checkpoint(name)
        self._batch_size = connection.concurrency or BATCH_SIZE
        self.settings = settings
        self.info = ModelInfo(f"hf:{name}", self._checkpoint.revision, dtype=self._checkpoint.dtype)

    def replies(self, prompts: Sequence[str], stop: Event, on_text: OnText | None = None) -> Replies:
        # Not a generator itself, so that the weights are loaded before a progress bar's clock starts.
        return self._in_batches(*self._checkpoint.load(), prompts, stop, on_text)

    def _in_batches(
        self, tokenizer: Any, network: Any, prompts: Sequence[str], stop: Event, on_text: OnText | None
    ) -> Replies:
        context = getattr(network.config.get_text_config(), "max_position_embeddings", None) or math.inf
        for start in range(0, len(prompts), self._batch_size):
            if stop.is_set():
                return
            rows = []
            for index, prompt in enumerate(prompts[start : start + self._batch_size], start):
                row = self._row(tokenizer, index, prompt, context)
                if row.budget > 0:
                    rows.append(row)
                else:
                    yield index, Reply(finish="error", error=f"the prompt fills the model's {context:,}-token context")
            try:
                yield from self._generate(tokenizer, network, rows, stop, on_text)
            except RuntimeError as problem:
                raise OrbenchError(
                    f"{self.info.spec} failed ({first_line(problem)}); if memory ran out, lower the concurrency."
                ) from problem

    def _row(self, tokenizer: Any, index: int, prompt: str, context: float) -> _Row:
        try:
            text = tokenizer.apply_chat_template(
                chat(prompt, self.settings), add_generation_prompt=True, tokenize=False
            )
        except Exception as problem:  # templates raise what they like
            raise OrbenchError(f"The chat template of {self.info.spec} failed: {first_line(problem)}.") from problem
        tokens = tokenizer.encode(text, add_special_tokens=False, verbose=False)
        opening = reasoning.OPEN if text.rstrip().endswith(reasoning.OPEN) else ""
        return _Row(index, tokens, int(min(self.settings.max_tokens, context - len(tokens))), opening)

    def _generate(self, tokenizer: Any, network: Any, rows: list[_Row], stop: Event, on_text: OnText | None) -> Replies:
        if not rows:
            return
        ends = _end_tokens(tokenizer, network)
        padding = tokenizer.pad_token_id or 0  # any token will do, since the mask hides it
        width = max(len(row.prompt) for row in rows)
        tokens = torch.tensor(
            [[padding] * (width - len(row.prompt)) + row.prompt for row in rows], device=network.device
        )
        mask = torch.tensor([[0] * (width - len(row.prompt)) + [1] * len(row.prompt) for row in rows]).to(tokens)
        round_length = TOKENS_PER_STREAMED_ROUND if on_text else TOKENS_PER_ROUND
        cache = None
        while rows and not stop.is_set():
            output = network.generate(
                input_ids=tokens,
                attention_mask=mask,
                max_new_tokens=min(round_length, *(row.budget - len(row.reply) for row in rows)),
                eos_token_id=ends,
                pad_token_id=padding,
                **{CACHE: cache},
                **self._decoding(),
            )
            added = output.sequences[:, tokens.shape[1] :]
            unfinished = []
            for place, (row, new_tokens) in enumerate(zip(rows, added.tolist(), strict=True)):
                end = next((at for at, token in enumerate(new_tokens) if token in ends), None)
                row.reply += new_tokens[:end]
                if on_text:
                    on_text(_text(tokenizer, row))
                if end is None and len(row.reply) < row.budget:
                    unfinished.append(place)
                else:
                    yield row.index, reasoning.parse_reply(_text(tokenizer, row), "length" if end is None else "stop")
            keep = torch.tensor(unfinished, dtype=torch.long, device=network.device)
            tokens, mask = output.sequences[keep], torch.cat([mask, torch.ones_like(added)], dim=1)[keep]
            cache = getattr(output, CACHE)
            if cache is not None and 0 < len(unfinished) < len(rows):
                cache.reorder_cache(keep)
            rows = [rows[place] for place in unfinished]

    def _decoding(self) -> dict[str, Any]:
        """Overrides the checkpoint's own preferences, so that the run's settings are the whole truth."""
        options = {
            "do_sample": self.settings.temperature > 0,
            "num_beams": 1,
            "repetition_penalty": 1.0,
            "min_new_tokens": 0,
            "max_length": None,
            "cache_implementation": None,
            "use_cache": True,
            "return_dict_in_generate": True,
        }
        if self.settings.temperature > 0:
            return options | {"temperature": float(self.settings.temperature), "top_k": 0, "top_p": 1.0}
        return options


def _end_tokens(tokenizer: Any, network: Any) -> list[int]:
    configured = network.generation_config.eos_token_id
    tokens = [*configured] if isinstance(configured, list) else [configured]
    return sorted({*tokens, tokenizer.eos_token_id} - {None})


def _text(tokenizer: Any, row: _Row) -> str:
    return row.opening + str(tokenizer.decode(row.reply, skip_special_tokens=True))
