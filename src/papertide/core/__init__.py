"""Records, settings, errors, and one of each piece of plumbing. It imports no other package."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
