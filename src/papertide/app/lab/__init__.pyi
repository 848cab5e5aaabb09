from . import member as member
from . import naming as naming
from . import posting as posting
