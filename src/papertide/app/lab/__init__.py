"""The lab: what the readers of one home show each other, each by their own consent."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
