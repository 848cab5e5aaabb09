"""The built-in models. Importing this package imports none of them."""

from typing import NamedTuple

from papertide.tasks.example import Kind


class LazyModel(NamedTuple):
    """What is known of a model before scikit-learn or PyTorch is imported for it."""

    path: str
    """`module:Class`, as `pkgutil.resolve_name` takes it."""
    kinds: tuple[Kind, ...]


def _model(path: str, *kinds: Kind) -> LazyModel:
    return LazyModel(f"{__name__}.{path}", kinds)


_ALL: tuple[Kind, ...] = ("classification", "ranking", "generation")

MODELS = {
    "chance": _model("baselines:Chance", *_ALL),
    "majority": _model("baselines:Majority", *_ALL),
    "length": _model("baselines:Length", *_ALL),
    "position": _model("baselines:Position", "ranking", "generation"),
    "copy": _model("baselines:Copy", "generation"),
    "tfidf": _model("vectors:Tfidf", *_ALL),
    "embedding": _model("vectors:Embedding", *_ALL),
    "best": _model("ensemble:Best", "classification", "ranking"),
    "encoder": _model("neural.encoder:FixedEncoder", "ranking"),
    "mlp": _model("neural.han:Mlp", "classification", "ranking"),
    "han": _model("neural.han:Han", "classification", "ranking"),
    "probe": _model("neural.encoder:Probe", "classification"),
    "gwm": _model("neural.world_model:WorldModel", *_ALL),
    "zero-shot": _model("neural.language:ZeroShot", "generation"),
    "lora": _model("neural.language:FineTuned", "generation"),
    "endpoint": _model("baselines:EndpointWriter", "generation"),
}
