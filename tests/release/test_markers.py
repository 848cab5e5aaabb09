"""The base install must not ask for a package on a system that it has no build for."""

import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text(encoding="utf-8"))
FIELDS = ("sys_platform", "platform_machine", "platform_release", "python_version")


@pytest.mark.parametrize(
    ("system", "has_build"),
    [
        (("darwin", "x86_64", "24.6.0", "3.13"), True),
        (("darwin", "x86_64", "24.6.0", "3.14"), False),
        (("darwin", "arm64", "22.6.0", "3.14"), False),
        (("darwin", "arm64", "25.2.0", "3.14"), True),
        (("linux", "x86_64", "6.1.22-generic", "3.14"), True),
    ],
)
def test_the_embedders_runtime_is_asked_for_where_it_has_a_build(system, has_build):
    wanted = map(Requirement, PROJECT["project"]["dependencies"])
    [runtime] = [each for each in wanted if each.name == "onnxruntime"]
    assert runtime.marker.evaluate(dict(zip(FIELDS, system, strict=True))) == has_build
