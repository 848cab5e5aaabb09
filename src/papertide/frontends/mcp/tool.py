"""What every tool is: its arguments as fields, and its docstring as what the model is told."""

from abc import abstractmethod
from contextlib import suppress
from typing import Annotated, Any, ClassVar

from mcp import types
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field
from pydantic_core import from_json

from papertide.core.text import tidy
from papertide.frontends.mcp.replies import ToolReply
from papertide.frontends.mcp.session import AssistantSession


def _as_list(given: Any) -> Any:
    """Models give one item without its list, and some clients send a list as a JSON string."""
    if isinstance(given, str) and given.startswith("["):
        with suppress(ValueError):
            return from_json(given)
    return [given] if isinstance(given, str | int) else given


ONE_OR_MORE = BeforeValidator(_as_list)

PaperName = Annotated[str, Field(max_length=500)]
OnePaper = Annotated[PaperName, Field(description="An id from a reply, an arXiv id or a DOI.")]
SomePapers = Annotated[tuple[PaperName, ...], Field(max_length=20, description="Ids."), ONE_OR_MORE]
Start = Annotated[int, Field(ge=1, description="The `next_start` of the reply before.")]
Limit = Annotated[int, Field(ge=1, le=50)]
InLibrary = Annotated[bool, Field(description="Only the researcher's own papers.")]


class AssistantTool(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True, defer_build=True)

    changes: ClassVar[bool] = False
    """Whether it changes anything of the reader's."""
    is_final: ClassVar[bool] = False
    """Whether it takes something away for good."""
    fetches: ClassVar[bool] = True
    """Whether it may contact a paper service."""

    @abstractmethod
    def run(self, session: AssistantSession) -> ToolReply: ...

    @classmethod
    def listing(cls, name: str) -> types.Tool:
        schema: dict[str, Any] = cls.model_json_schema()
        for part in (schema, *schema["properties"].values()):
            del part["title"]  # A model is sent all this with every message.
        return types.Tool(
            name=name,
            description=tidy(schema.pop("description")),
            input_schema=schema,
            annotations=types.ToolAnnotations(
                read_only_hint=not cls.changes,
                destructive_hint=cls.is_final,
                open_world_hint=cls.fetches,
            ),
        )
