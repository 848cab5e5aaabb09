"""Known services: where they answer, and what they are known to need."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Service:
    url: str = ""
    takes_schemas: bool = True
    no_thinking: Mapping[str, object] = field(default_factory=dict)
    """Fields of a request that keep a model from spending its tokens on thoughts."""


_TEMPLATE_SWITCH = {"chat_template_kwargs": {"enable_thinking": False}}

PRESETS = {
    "": Service(),
    "ollama": Service("http://localhost:11434/v1"),
    "llama.cpp": Service("http://localhost:8080/v1", no_thinking=_TEMPLATE_SWITCH),
    "vllm": Service("http://localhost:8000/v1", no_thinking=_TEMPLATE_SWITCH),
    "lmstudio": Service("http://localhost:1234/v1"),
    "openai": Service("https://api.openai.com/v1"),
    "gemini": Service("https://generativelanguage.googleapis.com/v1beta/openai"),
    "deepseek": Service(
        "https://api.deepseek.com",
        takes_schemas=False,
        no_thinking={"thinking": {"type": "disabled"}},
    ),
}
