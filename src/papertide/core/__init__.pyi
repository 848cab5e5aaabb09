from . import categories as categories
from . import config as config
from . import records as records
