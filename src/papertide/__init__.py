"""Papertide: the few new papers worth reading each day, with reasons.

`__init__.pyi` lists the public names. They load on first use, so that a command which needs none
of them starts quickly.
"""

import lazy_loader

from papertide._compat import serve_old_paths

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
serve_old_paths()
