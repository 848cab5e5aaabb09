"""Tables in files: ResearchArcade's 26 and the graph's own, as CSV, JSON or Parquet.

Its modules load on first use, so that reading the graph does not import them.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
