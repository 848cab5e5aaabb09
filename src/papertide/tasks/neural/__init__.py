"""Models that need PyTorch or a language model. Importing this package imports neither."""

from papertide.tasks.example import Kind

_PREDICTION: tuple[Kind, ...] = ("classification", "ranking")

MODELS: dict[str, tuple[str, tuple[Kind, ...]]] = {
    "encoder": (f"{__name__}.encoder:FixedEncoder", ("ranking",)),
    "mlp": (f"{__name__}.han:Mlp", _PREDICTION),
    "han": (f"{__name__}.han:Han", _PREDICTION),
    "probe": (f"{__name__}.probe:Probe", ("classification",)),
    "gwm": (f"{__name__}.world:WorldModel", (*_PREDICTION, "generation")),
    "zero-shot": (f"{__name__}.writers:ZeroShot", ("generation",)),
    "lora": (f"{__name__}.writers:FineTuned", ("generation",)),
    "endpoint": (f"{__name__}.endpoint:Endpoint", ("generation",)),
}
"""By name: where the class is, and the kinds of task that it can do."""
