"""Backbones with the paper's architectures and random weights, small enough to train in a test."""

import pkgutil
import zlib

import numpy as np
import pytest

from papertide.core.config import Settings, TaskSettings
from papertide.core.progress import SILENT
from papertide.tasks import Context
from papertide.tasks.models import MODELS

WORDS = "<s> <pad> </s> <unk> <user> <model> Given paragraph : . Answer tide moon reef sand salt"
TEMPLATE = "<user> {{ messages[0]['content'] }} </s> <model>"


@pytest.fixture(scope="session")
def backbones(tmp_path_factory):
    torch = pytest.importorskip("torch")
    import tokenizers
    import transformers

    torch.set_num_threads(1)
    vocabulary = {word: number for number, word in enumerate(WORDS.split())}
    core = tokenizers.Tokenizer(tokenizers.models.WordLevel(vocabulary, "<unk>"))
    core.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    marks = {"bos_token": "<s>", "pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}
    sizes = {
        "vocab_size": len(vocabulary),
        "hidden_size": 32,
        "intermediate_size": 32,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
        "max_position_embeddings": 66,
        "initializer_range": 0.15,
    }
    torch.manual_seed(0)
    models = {
        "longformer": transformers.LongformerModel(
            transformers.LongformerConfig(attention_window=4, **sizes)
        ),
        "qwen": transformers.Qwen3ForCausalLM(
            transformers.Qwen3Config(num_key_value_heads=2, head_dim=16, **sizes)
        ),
        "gpt2": transformers.GPT2LMHeadModel(
            transformers.GPT2Config(bos_token_id=0, eos_token_id=2, **sizes)
        ),
    }
    folder = tmp_path_factory.mktemp("backbones")
    for name, model in models.items():
        model.save_pretrained(folder / name)
        transformers.PreTrainedTokenizerFast(
            tokenizer_object=core,
            model_max_length=64,
            extra_special_tokens=["<user>", "<model>"],
            chat_template=TEMPLATE if name == "qwen" else None,
            **marks,
        ).save_pretrained(folder / name)
    return {name: str(folder / name) for name in models}


@pytest.fixture(autouse=True)
def full_precision(monkeypatch):
    """So that the numbers are the same on every processor."""
    torch = pytest.importorskip("torch")
    monkeypatch.setattr(torch.cpu, "get_capabilities", dict)


@pytest.fixture
def embed():
    """A random unit vector for each text, the same every time."""

    def embed(texts):
        rows = np.array(
            [np.random.default_rng(zlib.crc32(t.encode())).normal(size=8) for t in texts]
        )
        return (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float32)

    return embed


@pytest.fixture
def make(backbones, embed, tmp_path_factory, tmp_path):
    """A model as the runner makes it. Each has its own checkpoints unless a folder is given."""

    def make(name, kind, *, hops=1, seed=0, tasks=None, context=None, **options):
        chosen = {"encoder": backbones["longformer"], "generator": backbones["qwen"]}
        chosen["device"] = "cpu"  # A GPU's sums come in any order, and so do not repeat exactly.
        given = {
            "task": "test",
            "kind": kind,
            "instructions": "Answer.",
            "hops": hops,
            "seed": seed,
            "settings": Settings(tasks=TaskSettings(**chosen | (tasks or {}))),
            "progress": SILENT,
            "checkpoints": tmp_path_factory.mktemp("checkpoints"),
            "cache": tmp_path,
            "embed": embed,
            "language_model": None,
        }
        model = pkgutil.resolve_name(MODELS[name][0])
        return model(Context(**given | (context or {})), model.Options(**options))

    return make
