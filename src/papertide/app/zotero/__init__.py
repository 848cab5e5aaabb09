"""Zotero, both ways: a reader's library teaches their profile, and gets the papers they select.

`reading` copies the library into the store, `teaching` learns from the copy, and `writing` sends
what `planning` finds missing in it. Modules load on first use, since most homes have no Zotero.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
