import pytest
from release import surface


def test_what_was_released_keeps_working_and_what_is_new_is_pinned():
    current = surface.current()
    assert surface.breaks(surface.pinned(), current) == []
    assert current == surface.pinned(), "Run `make surface`, if the addition is meant to stay."


@pytest.mark.parametrize(
    ("changed", "is_break"),
    [
        ("text date= limit= * refresh= quiet=", False),
        ("text= date= * refresh=", False),
        ("text date= refresh=", False),
        ("date= text * refresh=", True),
        ("text * date= refresh=", True),
        ("text date * refresh=", True),
        ("text date= * refresh= reader", True),
        ("text date=", True),
    ],
)
def test_the_check_tells_a_break_from_an_addition(changed, is_break):
    released = {"f": ["text", "date=", "*", "refresh="]}
    assert bool(surface.breaks(released, {"f": changed.split()})) == is_break
