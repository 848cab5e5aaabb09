from . import bulk as bulk
from . import scholar as scholar
