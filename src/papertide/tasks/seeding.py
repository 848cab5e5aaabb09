"""Chance that is the same in every process and on every machine."""

from hashlib import blake2b


def lot(*names: object) -> int:
    """A number below 2**64 that depends on nothing but the names."""
    data = "\0".join(map(str, names)).encode(errors="replace")
    return int.from_bytes(blake2b(data, digest_size=8).digest())
