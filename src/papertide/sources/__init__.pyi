from . import attention as attention
from . import crossref as crossref
from . import libraries as libraries
from . import listings as listings
from . import pages as pages
from . import registry as registry
from .source import Dating as Dating
from .source import Present as Present
