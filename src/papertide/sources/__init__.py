"""The outside world's papers: services, listing files, library exports and home pages.

`registry` lists the sources. Modules load on first use, as `sources.registry`, so that a light
command does not import the HTTP client or a parser.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
