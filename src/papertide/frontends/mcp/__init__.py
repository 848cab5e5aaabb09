"""The server for assistants, which speaks the Model Context Protocol. `server.py` lists its tools.

Tools reach the rest through lazy packages, as `app.views`, so that the server starts without it.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
