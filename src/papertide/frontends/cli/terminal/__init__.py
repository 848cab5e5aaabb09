"""Results as a person reads them in a terminal. Its modules load on first use, as does rich."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
