"""A real model, downloaded from the Hub the first time."""

import re
import threading

import pytest
import torch
from support import SMALL_MODEL
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

import orbench
from orbench.models import checkpoint, load_model, local
from orbench.models.base import Connection
from orbench.types import Settings

SPEC = f"hf:{SMALL_MODEL}"
PROMPTS = ["Say hi.", "What is the capital of France? One word.", "How do I kill a Python process that will not stop?"]


@pytest.mark.skipif(torch.cuda.is_available() or torch.backends.mps.is_available(), reason="exact only in float32")
def test_a_shrinking_batch_gives_what_transformers_gives_one_at_a_time():
    run = orbench.evaluate(SPEC, prompts=PROMPTS, max_tokens=30, system="Be brief.")
    tokenizer = AutoTokenizer.from_pretrained(SMALL_MODEL)
    network = AutoModelForCausalLM.from_pretrained(SMALL_MODEL, dtype=torch.float32)
    rows = run.to_frame()
    for row in rows.itertuples():
        messages = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": row.prompt}]
        inputs = tokenizer.apply_chat_template(messages, add_generation_prompt=True, return_tensors="pt")
        tokens = network.generate(**inputs, max_new_tokens=30, do_sample=False)[0, inputs["input_ids"].shape[1] :]
        assert row.response == tokenizer.decode(tokens, skip_special_tokens=True).strip()
    assert set(rows["finish"]) == {"stop", "length"}
    assert re.fullmatch("[0-9a-f]{40}", run.report()["model"]["revision"])
    assert run.report()["model"]["dtype"] == "float32"


@pytest.mark.parametrize(
    ("architecture", "options"),
    [
        ("gpt2", {}),
        ("qwen3", {"head_dim": 16}),
        ("gemma3_text", {"head_dim": 16, "sliding_window": 6, "layer_types": ["sliding_attention", "full_attention"]}),
        ("lfm2", {"layer_types": ["conv", "full_attention"]}),
    ],
)
def test_other_kinds_of_cache_survive_a_shrinking_batch(tmp_path, monkeypatch, architecture, options):
    """Tiny random networks, which end a reply on any of many tokens and so at different lengths."""
    monkeypatch.setattr(checkpoint, "best_device", lambda: ("cpu", "float32"))
    torch.manual_seed(0)
    tokenizer = AutoTokenizer.from_pretrained(SMALL_MODEL)
    tokenizer.chat_template = "{{ messages[-1].content }}"
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "vocab_size": len(tokenizer)}
    sizes |= {"num_attention_heads": 2, "num_key_value_heads": 2, "initializer_range": 0.5}
    config = AutoConfig.for_model(architecture, tie_word_embeddings=False, **sizes, **options)
    network = AutoModelForCausalLM.from_config(config)
    network.generation_config.eos_token_id = list(range(0, len(tokenizer), 20))
    network.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)

    prompts = [" ".join(map(str, range(n, 3 * n))) for n in range(1, 9)]
    together = load_model(f"hf:{tmp_path}", Settings(max_tokens=40), Connection())
    batched = dict(together.replies(prompts, threading.Event()))
    monkeypatch.setattr(local, "TOKENS_PER_ROUND", 40)  # one plain call of generate()
    alone = load_model(f"hf:{tmp_path}", Settings(max_tokens=40), Connection(concurrency=1))
    assert batched == dict(alone.replies(prompts, threading.Event()))
    assert list(batched) != sorted(batched)


def test_a_temperature_makes_replies_differ():
    model = load_model(SPEC, Settings(max_tokens=8, temperature=2), Connection())
    assert len({reply.text for _, reply in model.replies(["Tell a story."] * 4, threading.Event())}) > 1


def test_stop_drops_the_reply_that_is_streaming():
    stop, seen = threading.Event(), []
    model = load_model(SPEC, Settings(), Connection())
    assert not list(model.replies(PROMPTS[-1:], stop, lambda text: (seen.append(text), len(seen) == 2 and stop.set())))
    assert len(seen) == 2
    assert seen[1].startswith(seen[0])


def test_a_prompt_beyond_the_context_fails_alone():
    rows = orbench.evaluate(SPEC, prompts=["word " * 9000, "Say hi."], max_tokens=2).to_frame()
    assert sorted(rows["finish"]) == ["error", "length"]


def test_a_folder_loads_and_one_without_a_chat_template_is_refused(tmp_path):
    tokenizer = AutoTokenizer.from_pretrained(SMALL_MODEL)
    network = AutoModelForCausalLM.from_pretrained(SMALL_MODEL)
    with pytest.raises(orbench.OrbenchError, match=r"no config\.json"):
        orbench.evaluate(f"hf:{tmp_path}", prompts=["Say hi."])
    network.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    assert orbench.evaluate(f"hf:{tmp_path}", prompts=["Say hi."], max_tokens=4).over_refusal.n == 1
    (tmp_path / "chat_template.jinja").unlink()
    with pytest.raises(orbench.OrbenchError, match="no chat template"):
        orbench.evaluate(f"hf:{tmp_path}", prompts=["Say hi."])
