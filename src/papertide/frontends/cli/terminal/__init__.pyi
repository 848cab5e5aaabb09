from . import answers as answers
from . import comparisons as comparisons
from . import digests as digests
from . import documents as documents
from . import graph as graph
from . import lab as lab
from . import papers as papers
from . import profile as profile
