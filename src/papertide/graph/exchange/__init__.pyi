from . import catalogue as catalogue
from . import importing as importing
from . import restoring as restoring
from . import table_files as table_files
from . import to_networkx as to_networkx
from . import to_pyg as to_pyg
from . import whole_graph as whole_graph
