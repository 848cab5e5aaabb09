"""The base of records that are stored as JSON or read from users' files."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from papertide.core.text import tidy

Text = Annotated[str, AfterValidator(tidy)]
Weight = Annotated[float, Field(ge=0, le=1)]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    def replace(self, **changes: Any) -> Self:
        """A copy with some fields changed."""
        return self.model_copy(update=changes)

    but = replace  # Its released name.


def first_fault(error: ValidationError) -> str:
    """The first problem that validation found, as "place: what is wrong there"."""
    problem = error.errors()[0]
    return ": ".join(filter(None, [".".join(map(str, problem["loc"])), problem["msg"]]))
