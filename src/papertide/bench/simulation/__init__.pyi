from . import analysis as analysis
from . import building as building
from . import human_eval as human_eval
from . import metrics as metrics
from . import package as package
from . import run_log as run_log
from . import running as running
