"""Checking that JSON from outside has the shape that a service documents."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from papertide.core.errors import InputError
from papertide.core.formats import parse_json
from papertide.core.text import tidy


class JsonModel(BaseModel):
    """Unknown fields are ignored, and one that is null counts as absent."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, value: Any) -> Any:
        if not isinstance(value, dict):
            raise InputError("it is not a JSON object")
        return {name: field for name, field in value.items() if field is not None}

    @classmethod
    def of(cls, value: object) -> Self:
        try:
            return cls.model_validate(value)
        except ValidationError as error:
            problem = error.errors()[0]
            name = tidy(".".join(map(str, problem["loc"])))[:80]
            if problem["type"] == "missing":
                raise InputError(f"it has no {name}") from None
            raise InputError(f"its {name} cannot be used ({problem['msg']})") from None

    @classmethod
    def parse(cls, document: bytes) -> Self:
        return cls.of(parse_json(document))
