"""The built-in models. Importing this package imports none of them."""

from papertide.tasks.example import Kind

_SCORING: tuple[Kind, ...] = ("classification", "ranking")
_ALL: tuple[Kind, ...] = (*_SCORING, "generation")
_EVERY: tuple[Kind, ...] = (*_ALL, "regression")

MODELS: dict[str, tuple[str, tuple[Kind, ...]]] = {
    "chance": (f"{__name__}.baselines:Chance", _EVERY),
    "majority": (f"{__name__}.baselines:Majority", _EVERY),
    "length": (f"{__name__}.baselines:Length", _EVERY),
    "position": (f"{__name__}.baselines:Position", ("ranking", "generation")),
    "copy": (f"{__name__}.baselines:Copy", ("generation",)),
    "tfidf": (f"{__name__}.vectors:Tfidf", _EVERY),
    "embedding": (f"{__name__}.vectors:Embedding", _EVERY),
    "best": (f"{__name__}.ensemble:Best", (*_SCORING, "regression")),
    "encoder": (f"{__name__}.neural.encoder:FixedEncoder", ("ranking",)),
    "mlp": (f"{__name__}.neural.han:Mlp", (*_SCORING, "regression")),
    "han": (f"{__name__}.neural.han:Han", (*_SCORING, "regression")),
    "probe": (f"{__name__}.neural.encoder:Probe", ("classification", "regression")),
    "gwm": (f"{__name__}.neural.world_model:WorldModel", _EVERY),
    "zero-shot": (f"{__name__}.neural.language:ZeroShot", ("generation",)),
    "lora": (f"{__name__}.neural.language:FineTuned", ("generation",)),
    "endpoint": (f"{__name__}.baselines:EndpointWriter", ("generation",)),
}
"""By name: where the class is, and the kinds of task that it can do."""
RETRIEVERS = {
    "chance": f"{__name__}.retrieval:RandomRetriever",
    "popularity": f"{__name__}.retrieval:Popularity",
    "tfidf": f"{__name__}.retrieval:TfidfRetriever",
    "embedding": f"{__name__}.retrieval:EmbeddingRetriever",
    "best": f"{__name__}.retrieval:BestRetriever",
}
"""Where the class of each model for retrieval is."""


def built_in(kind: Kind) -> dict[str, str]:
    """The models that can do a kind of task, each with the place of its class."""
    if kind == "retrieval":
        return RETRIEVERS
    return {name: path for name, (path, kinds) in MODELS.items() if kind in kinds}
