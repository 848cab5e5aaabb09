"""The command line, the web app and the demo. They ask `app`, and show its answers."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
