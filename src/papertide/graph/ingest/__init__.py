"""Papers coming into the graph from files, arXiv and OpenReview.

Its modules load on first use, so that reading the graph does not import them.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
