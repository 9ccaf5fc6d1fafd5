"""Finds and loads a transformers checkpoint, on the best device and in a dtype that is fast there."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any

import torch
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import (
    EntryNotFoundError,
    GatedRepoError,
    HFValidationError,
    LocalEntryNotFoundError,
    RepositoryNotFoundError,
)
from transformers import AutoModelForCausalLM, AutoTokenizer

from orbench.errors import OrbenchError, first_line
from orbench.prompts.sets import fingerprint

_loading = Lock()


@dataclass(frozen=True)
class Checkpoint:
    name: str
    revision: str
    is_folder: bool
    device: str
    dtype: str

    def load(self) -> tuple[Any, Any]:
        """The tokenizer and the network. The last checkpoint stays in memory for the next run."""
        with _loading:
            return _load(self)


def find_checkpoint(name: str) -> Checkpoint:
    folder = Path(name).expanduser()
    if not folder.is_dir():
        return Checkpoint(name, _hub_revision(name), False, *best_device())
    if not (folder / "config.json").is_file():
        raise OrbenchError(f"The folder {name} holds no model: it has no config.json.")
    # Stands in for a revision, so that a run does not resume on weights that were saved over.
    files = (file for file in folder.iterdir() if file.suffix in (".safetensors", ".bin", ".jinja"))
    revision = fingerprint((file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files)
    return Checkpoint(str(folder), revision, True, *best_device())


def best_device() -> tuple[str, str]:
    if torch.cuda.is_available():
        return "cuda", "bfloat16" if torch.cuda.is_bf16_supported(including_emulation=False) else "float16"
    if torch.backends.mps.is_available():
        return "mps", "float16"
    return "cpu", "float32"  # most CPUs emulate bfloat16, several times slower


def _hub_revision(name: str) -> str:
    try:
        return Path(hf_hub_download(name, "config.json")).parent.name
    except GatedRepoError:
        cause = "it is gated, so accept its terms on the Hub and set HF_TOKEN"
    except (RepositoryNotFoundError, HFValidationError):
        cause = "no folder or Hub model has that name, or it is private and needs HF_TOKEN"
    except LocalEntryNotFoundError:
        cause = "it is not a folder, not downloaded yet, and the Hub did not supply it; check the name and the network"
    except EntryNotFoundError:
        cause = "the Hub has no config.json under that name, so it is not a transformers model"
    except Exception as problem:
        cause = f"the Hub did not supply it ({first_line(problem, 100)})"
    raise OrbenchError(f"Cannot load hf:{name}: {cause}.")


@lru_cache(maxsize=1)
def _load(checkpoint: Checkpoint) -> tuple[Any, Any]:
    options = {"revision": None if checkpoint.is_folder else checkpoint.revision, "trust_remote_code": False}
    try:
        tokenizer = AutoTokenizer.from_pretrained(checkpoint.name, **options)
        if not tokenizer.chat_template:
            raise ValueError("it has no chat template, so choose an instruction-tuned chat model")
        network = AutoModelForCausalLM.from_pretrained(checkpoint.name, dtype=checkpoint.dtype, **options)
        return tokenizer, network.to(checkpoint.device).eval()
    except Exception as problem:  # transformers has no error type of its own
        raise OrbenchError(f"Cannot load hf:{checkpoint.name}: {first_line(problem)}.") from problem
