"""Models that need no PyTorch. Importing this package imports none of them."""

from papertide.tasks.example import Kind

_ALL: tuple[Kind, ...] = ("classification", "ranking", "generation")

MODELS: dict[str, tuple[str, tuple[Kind, ...]]] = {
    "chance": (f"{__name__}.simple:Chance", _ALL),
    "majority": (f"{__name__}.simple:Majority", _ALL),
    "length": (f"{__name__}.simple:Length", _ALL),
    "position": (f"{__name__}.simple:Position", ("ranking", "generation")),
    "copy": (f"{__name__}.simple:Copy", ("generation",)),
    "tfidf": (f"{__name__}.vectors:Tfidf", _ALL),
    "embedding": (f"{__name__}.vectors:Embedding", _ALL),
    "best": (f"{__name__}.best:Best", ("classification", "ranking")),
}
"""By name: where the class is, and the kinds of task that it can do."""
