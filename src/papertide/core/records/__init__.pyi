from . import ingest as ingest
from . import maintenance as maintenance
