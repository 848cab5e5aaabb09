"""The templates of mail and of the feed. They escape every value."""

from functools import cache
from typing import TYPE_CHECKING

from papertide.app.delivery.spans import ANSWER, OPEN

if TYPE_CHECKING:
    from jinja2 import Environment


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(ANSWER=ANSWER, OPEN=OPEN, **values)


@cache
def _environment() -> "Environment":
    import jinja2

    return jinja2.Environment(
        loader=jinja2.PackageLoader("papertide.app.delivery"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
