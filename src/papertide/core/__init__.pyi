from . import categories as categories
from . import config as config
