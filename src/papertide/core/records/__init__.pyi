from . import ingest as ingest
from . import maintenance as maintenance
from . import zotero as zotero
