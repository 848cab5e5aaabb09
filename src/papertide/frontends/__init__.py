"""The command line, the web app, the assistants' server and the demo. They only ask `app`."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
