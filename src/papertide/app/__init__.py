"""The application: all that a front end can ask for, done on an open home.

Its modules load on first use, as `app.pipeline`, so that a light command imports only its own.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
